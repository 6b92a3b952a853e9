# Words that join clauses. They name no skill: the router classifies each clause.
# Chinese has no spaces, so its patterns leave out the words that merely hold a joint (合并, 最后一页, 再次).
sequence: ["and then", "then", "after that", "afterwards", "and finally", "finally", "然后", "接着", "之后再", "最后(?![一的两三几\\d])", "(?<!不)再(?![见次来])"]
conjunction: ["and also", "and", "also", "并且", "(?<![合兼归])并(?![不非没列排行])", "顺便", "同时", "还有"]

# With one of these, a follow-up asks for a second thing; without, it corrects the first.
adding: ["^(?:ok,? )?and", "also", "too", "as well", "another", "again", "same", "也", "再", "还要", "另", "同样"]
# What may follow the number in "make it 10".
closing: ["instead", "please", "吧"]
# A clause that opens with one of these leaves out the number that it works on: the last result.
operators:
  "*": ["multiply by", "multiplied by", "times", "乘[以上]?"]
  "/": ["divided? by", "除以"]
  "+": ["add", "plus", "加上?"]
  "-": ["subtract", "minus", "take away", "减去?"]
