"""A question about a table, in English or Chinese, as a typed query.

Every word has to be accounted for: as a column, a real value, a period, a number or an operator. Code
places the words that it can. For each of the others the model picks from an enum of queries, one of
which says "none of these". What is still left is asked about, since a dropped word gives a wrong number.
"""
