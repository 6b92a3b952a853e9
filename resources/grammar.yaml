# Words that join clauses or point into a list. They name no skill: the router classifies each clause.
sequence: ["and then", "then", "after that", "afterwards", "and finally", "finally", "然后", "接着", "之后再", "最后", "再"]
conjunction: ["and also", "and", "also", "并且", "并", "顺便", "同时", "还有"]
