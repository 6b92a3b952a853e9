# `deskhand skills check $name` runs these.
- ask: $words for Grace
  args: {subject: Grace}
  expect: {text: This skill ran for Grace.}
- args: {}
  says: ran for you
- args: {subject: 7}
  error: invalid_argument
