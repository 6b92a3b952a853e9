from deskhand.sdk import Context, Json, notes


def run(args: Json, ctx: Context) -> Json:
    text, replaces = args["text"].replace("\f", "\n\n"), args.get("replaces", "").strip()
    old = notes.only(ctx.request("notes", do="list"), replaces, "replaces") if replaces else None
    if old:
        saved = ctx.request("notes", do="replace", ids=[old["id"]], text=text)
    else:
        saved = ctx.request("notes", do="add", text=text)
    return {"id": saved["id"], "text": saved["text"], "replaced": old and old["text"]}
