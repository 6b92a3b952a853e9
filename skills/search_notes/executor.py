from deskhand.sdk import Context, Json, SkillError, notes

_LISTED = 100


def run(args: Json, ctx: Context) -> Json:
    saved, query = ctx.request("notes", do="list"), args.get("query", "")
    if args["action"] == "delete":
        doomed = notes.only(saved, query, "query")
        if not doomed:
            raise SkillError("not_found", "No note matches that, so none was deleted.", "query")
        ctx.request("notes", do="delete", ids=[doomed["id"]])
        return {"action": "delete", "count": 1, "notes": [doomed]}
    found = notes.search(saved, query)
    text = "\n\n".join(note["text"] for note in found[:_LISTED])
    return {"action": "find", "count": len(found), "notes": found[:_LISTED], "text": text}
