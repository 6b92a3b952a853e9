# What Deskhand says in its own words. Each is a Python format string.
stopped:
  en: Stopped.
  zh: 已停止。
unfinished:
  en: This request was not finished.
  zh: 这个请求没有完成。
dismissed:
  en: All right. Nothing more was done.
  zh: 好的，没有再执行任何操作。
dismiss:
  en: Never mind
  zh: 算了
summarize:
  en: Summarize
  zh: 总结
attached:
  en: "`{name}` is attached. What shall I do with it?"
  zh: "已添加 `{name}`。需要我做什么？"
picked:
  en: "Picked `{name}`. What shall I do with it?"
  zh: "已选择 `{name}`。需要我做什么？"
nothing_to_pick:
  en: I can't tell which item you mean. Name it, or give its number in the last list.
  zh: 我不确定你指的是哪一项。请说出名称，或它在上一个列表中的序号。
unsupported:
  en: I can't do that.
  zh: 这件事我做不到。
nearest:
  en: "The nearest things that I can do:"
  zh: 我能做的最接近的事：
disabled:
  en: "That needs `{skill}`, which is switched off. Turn it on in Settings, under Skills, or run `deskhand skills enable {skill}`."
  zh: "这需要 `{skill}`，但它已关闭。请在“设置”的“技能”中打开，或运行 `deskhand skills enable {skill}`。"
tie:
  en: Which of these do you mean?
  zh: 你指的是哪一个？
no_model:
  en: "{reason}\n\nThese skills may fit:"
  zh: "{reason}\n\n这些技能可能合适："
from_memory:
  en: "*From general knowledge, not from the document:*"
  zh: "*以下来自常识，而非文档：*"
abilities:
  en: "I can chat, and I have these skills:"
  zh: 我可以聊天，还有这些技能：
nothing_to_undo:
  en: Nothing in this chat can be undone.
  zh: 这个对话中没有可撤销的操作。
undo_elsewhere:
  en: Nothing in this chat changed files. Undo the latest change from another chat?
  zh: 这个对话没有更改文件。要撤销其他对话中最近的更改吗？
plan:
  en: "Plan: {steps}"
  zh: 计划：{steps}
not_done:
  en: "**Not done:** {steps}"
  zh: "**未完成：** {steps}"
waiting:
  en: "**Still to do:** {steps}"
  zh: "**尚待完成：** {steps}"
repeated:
  en: That would repeat the same call, so I stopped.
  zh: 这会重复同一个调用，所以我停下了。
replaced:
  en: It takes the place of the earlier one.
  zh: 原来的那个已被替换。
batch:
  en: "{done} of {total} files done."
  zh: 已完成 {total} 个文件中的 {done} 个。
error:
  en: "`{skill}` failed: {reason}"
  zh: "`{skill}` 失败：{reason}"
timeout:
  en: "`{skill}` ran out of time: {reason}"
  zh: "`{skill}` 超时：{reason}"
denied:
  en: "`{skill}` was not allowed: {reason}"
  zh: "`{skill}` 未获允许：{reason}"
cancelled:
  en: "`{skill}` was stopped."
  zh: "`{skill}` 已停止。"
finished:
  en: "`{skill}` finished."
  zh: "`{skill}` 已完成。"
ask_file:
  en: Which file? Attach it, or type its path.
  zh: 哪个文件？请添加附件，或输入路径。
ask_directory:
  en: Which folder? Attach it, or type its path.
  zh: 哪个文件夹？请添加附件，或输入路径。
ask_text:
  en: Which text? Paste it, or attach a file.
  zh: 哪段文字？请粘贴，或添加文件。
ask_uri:
  en: Which address?
  zh: 网址是什么？
ask_date-time: &when
  en: When? For example, "tomorrow at 9am".
  zh: 什么时间？例如“明天上午九点”。
ask_when: *when
ask:
  en: "I need one more thing: **{field}**. {hint}"
  zh: 还需要一项信息：**{field}**。{hint}
