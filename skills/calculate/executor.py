from deskhand.sdk import Context, Json
from deskhand.sdk.numbers import decimal_text

from .arithmetic import evaluate
from .wording import symbols


def run(args: Json, ctx: Context) -> Json:
    expression = symbols(args["expression"])
    value, exact = evaluate(expression)
    result, whole = decimal_text(value, exact, digits=15)
    return {"expression": expression, "result": result, "exact": whole}
