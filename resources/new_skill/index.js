// The call arrives as one line of JSON, and the result leaves as one.
require("readline").createInterface({input: process.stdin}).once("line", line => {
  const {subject = "you"} = JSON.parse(line).args;
  console.log(JSON.stringify({data: {text: `This skill ran for ${subject}.`}}));
});
