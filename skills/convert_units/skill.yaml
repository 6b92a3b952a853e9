name: convert_units
version: 1.0.0
group: utility
description: Convert a quantity from one unit to another.
use_when: The user wants a length, weight, volume, area, speed, temperature, data size or kitchen measure in other units.
not_when: Currencies, time zones, file formats, or arithmetic without units.
examples:
  - {text: 5 miles in km, arguments: {quantity: 5 miles, to: km}}
  - {text: how many teaspoons are in a tablespoon, arguments: {quantity: a tablespoon, to: teaspoons}}
  - {text: "What's 350 degrees fahrenheit in celsius?", arguments: {quantity: 350 degrees fahrenheit, to: celsius}}
  - {text: how many grams is 2 cups of flour, arguments: {quantity: 2 cups of flour, to: grams}}
  - {text: 三斤是多少克, arguments: {quantity: 三斤, to: 克}}
  - {text: 20亩换算成平方米, arguments: {quantity: 20亩, to: 平方米}}
  - {text: "the sign says 65 mph, I think in km/h", arguments: {quantity: 65 mph, to: km/h}}
parameters:
  type: object
  properties:
    quantity: {type: string, minLength: 1, maxLength: 200, description: The amount with its unit}
    to: {type: string, minLength: 1, maxLength: 100, description: The unit wanted}
  required: [quantity, to]
returns:
  type: object
  properties:
    source: {type: string}
    result: {type: string}
    value: {type: string, description: A decimal number}
    unit: {type: string}
    exact: {type: boolean}
  required: [source, result, value, unit, exact]
reply: "{{ source }} {{ '=' if exact else '≈' }} **{{ result }}**"
timeout: 15
