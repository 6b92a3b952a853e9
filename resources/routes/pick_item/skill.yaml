name: pick_item
version: 1.0.0
description: Choose one item from the list that was just shown.
use_when: The message only points at an item by its place in the list.
parameters: {}
examples:
  - the third one
  - 第二个
  - number 4
  - the first
  - 就要第一个
  - the last one
  - second one please
  - 第三条
  - I mean the fifth
  - take the 2nd
  - 最后那个
  - the second one
  - that first result
  - 选第四个
  - go with the third
  - the 1st one
  - 是第五个
  - it's the fourth one
  - no, the second
  - 我说的是第二个文件
  - pick the last
  - first one
  - yes the third file
  - 第一条结果
  - let's have number two
