import segno
from segno.helpers import make_wifi_data

from deskhand.sdk import Context, Json, SkillError, changes

_PIXELS = 600


def run(args: Json, ctx: Context) -> Json:
    text, key = args["text"], args.get("wifi_key")
    content = make_wifi_data(text, key, security="WPA") if key else text
    try:
        # Phones read neither Micro QR nor the Shift JIS that segno would choose for Chinese characters.
        code = segno.make_qr(content.encode(), mode=None if content.isascii() else "byte")
    except segno.DataOverflowError:
        message = f"A QR code holds up to 2,953 bytes, and this text has {len(content.encode()):,}."
        raise SkillError(
            "too_large", message, "text", "a link or a short text", "https://example.org"
        ) from None
    picture = ctx.scratch / "QR code.png"
    code.save(str(picture), scale=max(6, int(_PIXELS // code.symbol_size()[0])))
    return {"content": f"Wi-Fi {text}" if key else text, "files": [{"path": changes.create(ctx, picture)}]}
