def run(args, ctx):
    """`args` fit `parameters`. To fail with a message, raise deskhand.sdk.SkillError(code, text)."""
    subject = args.get("subject", "you")
    return {"text": f"This skill ran for {subject}."}
