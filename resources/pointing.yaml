# Words that point at something else in the chat. They name no skill.
ordinals: [first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth]
pronouns: [it, its, this, that, these, those, them, both, above, 它, 这, 那, 刚才, 上面, 以上]
# With the pronouns, all that a mere reference is made of: "your last answer", "刚才的结果".
generic:
  [the, your, my, last, previous, same, whole, all, of, one, text, result, answer, reply, summary, file, document,
   message, paragraph, passage, page, article, email, please,
   的, 个, 段, 份, 些, 们, 篇, 句, 话, 文字, 文本, 内容, 结果, 回答, 摘要, 总结, 文件, 文档, 文章]
# An ordinal before one of these counts within an item, or counts time: "the second page", "the last week".
parts:
  [page, row, column, line, sheet, slide, table, chapter, section, paragraph, sentence, word, half, quarter,
   minute, hour, day, week, month, year, time, few,
   页, 行, 列, 章, 节, 段, 句, 季, 天, 周, 月, 年, 次, 表]
# What follows one of these is not where something goes: "for the trip", "from Downloads".
away: [for, from, 从]
determiners: [the, my, our, a, an]
