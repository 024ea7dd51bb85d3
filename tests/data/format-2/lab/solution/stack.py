def push(items, item):
    return items + [item]


def pop(items):
    return items[:-1]
