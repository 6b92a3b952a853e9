# Words that join clauses. They name no skill: the router classifies each clause.
# Chinese has no spaces, so its patterns leave out the words that merely hold a joint (合并, 最后一页, 再次).
sequence: ["and then", "then", "after that", "afterwards", "and finally", "finally", "然后", "接着", "之后再", "最后(?![一的两三几\\d])", "(?<!不)再(?![见次来])"]
conjunction: ["and also", "and", "also", "并且", "(?<![合兼归])并(?![不非没列排行])", "顺便", "同时", "还有"]
