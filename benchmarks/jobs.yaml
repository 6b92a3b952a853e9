# Multi-step and follow-up jobs, model-written before any tuning. `{web}` is a loopback server.
# A turn is its words, or [words, attachment, ...]. The end state is checked by:
#   reply: text in the last reply   files: a pattern under the user's folder, and what must be true of a match
#   gone: patterns with no match    calls: skills that ended well    notes, reminders: text that one of them holds
- turns: [["merge these, turn page 2 to the right, then rename it to bundle.pdf", a.pdf, b.pdf, c.pdf]]
  files: {"**/bundle.pdf": {pages: 3, turned: 2}}
- turns: [["merge these three PDFs", a.pdf, b.pdf, c.pdf], rotate page 2, rename it to packet.pdf]
  files: {"**/packet.pdf": {pages: 3, turned: 2}}
- turns: [find my invoice files, the second one, move it to the desktop]
  files: {"Desktop/invoice*": {count: 1}}
- turns: [find my invoice files, the second one, move it to the desktop, undo]
  calls: [organize_files]
  files: {"Work/invoice*": {count: 3}}
  gone: ["Desktop/*"]
- turns: [["pull the tables out of this and chart spending by month, then save it to my desktop", spending.pdf]]
  files: {"Desktop/*.png": {}}
- turns: [["summarize this and save it as summary.md", report.txt]]
  files: {"**/summary.md": {holds: bridge}}
- turns: [["summarize this", report.txt], shorter, save that as brief.txt]
  files: {"**/brief.txt": {holds: bridge}}
- turns: [["summarize this", report.txt], "how many words is that?"]
  calls: [summarize_text, count_words]
- turns: ["what's the weather in Berlin?", "and in Paris?"]
  reply: [Paris]
- turns: [convert 5 miles to km, "and 12?"]
  reply: ["19.3"]
- turns: ["what time is it in Tokyo?", what about Lima]
  reply: [Lima]
- turns: [remind me to water the ferns, tomorrow at 8am]
  reminders: ferns
- turns: [summarize it, ["here", report.txt]]
  reply: [bridge]
- turns: ["fetch {web}/otters and then summarize it"]
  calls: [fetch_webpage, summarize_text]
- turns: ["read {web}/otters", save that as otters.md]
  files: {"**/otters.md": {holds: river}}
- turns: [search the web for river otters, open the first one]
  calls: [search_web, fetch_webpage]
- turns: [["what is the total amount for food?", expenses.csv], "and for travel?"]
  reply: ["540"]
- turns: [["total amount by category", expenses.csv], save that as totals.xlsx]
  files: {"**/totals.xlsx": {}}
- turns: [["extract the table from this to Excel", spending.pdf], "what is the total amount?"]
  reply: ["600"]
- turns: [["make a bar chart of amount by category and save it to my desktop", expenses.csv]]
  files: {"Desktop/*.png": {}}
- turns: [what is 15% of 480 and convert 3 kg to pounds]
  reply: ["72", "6.6"]
- turns: [["summarize this and email it to my manager", report.txt]]
  calls: [summarize_text]
  reply: ["can't"]
- turns: [save it as notes.txt]
  gone: ["**/notes.txt"]
  asks: true
- turns: [remember that the gate code is 4471, "what was the gate code?"]
  reply: ["4471"]
- turns: [set a timer for 20 minutes, cancel it]
  calls: [set_reminder, list_reminders]
- turns: [["keep only page 1 and then compress it", long.pdf]]
  files: {"deskhand/output/*.pdf": {pages: 1}}
  calls: [edit_pdf, edit_pdf]
- turns: [["count the words in each of these", report.txt, memo.txt, a.pdf]]
  calls: [count_words, count_words, count_words]
- turns: [["rename this to minutes.txt", memo.txt], undo that]
  calls: [organize_files]
  files: {"Work/memo.txt": {}}
  gone: ["**/minutes.txt"]
- turns: ["make a QR code for {web}/otters, then move it to the desktop"]
  files: {"Desktop/*.png": {}}
- turns: ["download {web}/rates.csv", "how many rows does it have?"]
  reply: ["7"]
- turns: [["", report.txt], "when will the bridge open?"]
  reply: [October]
- turns: [["get the email addresses out of this, then save them as contacts.csv", memo.txt]]
  files: {"**/contacts.csv": {holds: desk@example.org}}
- turns: [["compare these two and save the result as changes.txt", memo.txt, memo2.txt]]
  files: {"**/changes.txt": {holds: Thursday}}
- turns: [find the bridge report, summarize it]
  calls: [find_files, summarize_text]
- turns: [["summarize this, then add it to my notes", report.txt]]
  notes: bridge
- turns: [write a two-line poem about rain, save that as poem.txt]
  files: {"**/poem.txt": {}}
- turns: [["把这两个PDF合并，然后放到桌面", a.pdf, b.pdf]]
  files: {"Desktop/*.pdf": {pages: 2}}
- turns: [柏林天气怎么样, 那巴黎呢]
  calls: [get_weather, get_weather]
- turns: [提醒我交房租, 明天下午三点]
  reminders: 房租
- turns: [["总结一下这份报告，然后保存为 要点.md", report.txt]]
  files: {"**/要点.md": {}}
