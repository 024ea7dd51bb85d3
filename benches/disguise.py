"""Makes disguised copies of Java and Python programs. Each depth has all that those before it have.

1. Comments are dropped and the layout is changed.
2. Every name that the program declares is changed.
3. Functions and independent statements change places, and declarations are split.
4. Dead code is added, and half of the messages are reworded.
5. Loops, conditions and arithmetic are written another way.
6. The result is put inside another program.
"""

import random
from collections.abc import Callable, Iterator

import tree_sitter_java
import tree_sitter_python
from tree_sitter import Language, Node, Parser

DEPTHS = range(1, 7)
PARSERS = {
    ".java": Parser(Language(tree_sitter_java.language())),
    ".py": Parser(Language(tree_sitter_python.language())),
}
WORDS = "value item data temp count total index result number entry current answer piece".split()
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "*": "*"}
DEFINITIONS = {"method_declaration", "function_definition"}
SIMPLE = {"local_variable_declaration", "field_declaration", "expression_statement", "assignment"}

# Gives a node's new text, or None to keep it. Its second argument rewrites any node below.
Rule = Callable[[Node, Callable[[Node], str]], str | None]


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from walk(child)


def names_in(node: Node) -> set[str]:
    return {text(one) for one in walk(node) if one.type == "identifier"}


class Disguise:
    def __init__(self, source: str, suffix: str, chance: random.Random) -> None:
        self.source, self.suffix, self.chance = source, suffix, chance
        self.is_java = suffix == ".java"

    def root(self) -> Node:
        return PARSERS[self.suffix].parse(self.source.encode()).root_node

    def name(self) -> str:
        first, second = self.chance.sample(WORDS, 2)
        return f"{first}{second.title()}{self.chance.randrange(99)}"

    def apply(self, rule: Rule) -> None:
        def rewritten(node: Node) -> str:
            new = rule(node, rewritten)
            return self.joined(node, list(map(rewritten, node.children))) if new is None else new

        self.source = rewritten(self.root())

    def joined(self, node: Node, children: list[str]) -> str:
        """A node's text, with other texts in place of its children's."""
        source, at, pieces = self.source.encode(), node.start_byte, []
        for child, new in zip(node.children, children, strict=True):
            pieces += [source[at : child.start_byte].decode(), new]
            at = child.end_byte
        return "".join(pieces) + source[at : node.end_byte].decode()

    def restyle(self) -> None:
        self.apply(lambda node, _: "" if node.type.endswith("comment") else None)
        lines = [line for line in self.source.splitlines() if line.strip()]
        self.source = "".join(line + "\n" * self.chance.randint(1, 2) for line in lines)
        if self.is_java:
            self.apply(lambda node, _: f"\n{node.type}" if node.type in ("{", "else") else None)

    def rename(self) -> None:
        declared = set()
        for node in walk(self.root()):
            is_named = node.type.endswith(("declarator", "declaration", "definition", "parameter"))
            if is_named or node.type == "enhanced_for_statement":
                declared.add(text(node.child_by_field_name("name")))
            if not self.is_java and node.type in ("assignment", "for_statement", "for_in_clause"):
                declared.add(text(node.child_by_field_name("left")))
            if node.type in ("parameters", "typed_parameter", "pattern_list"):
                declared |= {text(one) for one in node.children if one.type == "identifier"}
        new = {old: self.name() for old in sorted(declared - {"main", "self", "__init__", ""})}
        self.apply(lambda node, _: new.get(text(node)) if "identifier" in node.type else None)

    def reorder(self) -> None:
        def rule(node: Node, rewritten: Callable[[Node], str]) -> str | None:
            if node.type == "local_variable_declaration" and self.chance.random() < 0.5:
                return self.split_declaration(node)
            if node.type not in ("block", "class_body", "module"):
                return None
            order = list(node.children)
            places = [at for at, child in enumerate(order) if child.type in DEFINITIONS]
            shuffled = self.chance.sample([order[at] for at in places], len(places))
            for at, child in zip(places, shuffled, strict=True):
                order[at] = child
            for at in range(len(order) - 1):
                one, other = order[at : at + 2]
                if {one.type, other.type} <= SIMPLE and not names_in(one) & names_in(other):
                    order[at : at + 2] = self.chance.sample([one, other], 2)
            return self.joined(node, list(map(rewritten, order)))

        self.apply(rule)

    def split_declaration(self, node: Node) -> str | None:
        declarator = node.child_by_field_name("declarator")
        value = declarator and declarator.child_by_field_name("value")
        if not declarator or not value or not node.parent or node.parent.type != "block":
            return None
        name = text(declarator.child_by_field_name("name"))
        return f"{text(node.child_by_field_name('type'))} {name};\n{name} = {text(value)};"

    def pad(self) -> None:
        def rule(node: Node, rewritten: Callable[[Node], str]) -> str | None:
            if node.type in ("string_fragment", "string_content") and " " in text(node).strip():
                reworded = f"{self.chance.choice(WORDS)} {text(node).split(' ', 1)[1].lower()}"
                return self.chance.choice([None, reworded])
            is_statement = node.parent and node.parent.type in ("block", "module")
            if not is_statement or node.type not in SIMPLE or self.chance.random() > 0.3:
                return None
            name, number = self.name(), self.chance.randrange(50)
            dead = f"{name} = {number}\n{' ' * node.start_point.column}"
            if self.is_java:
                dead = f"int {name} = {number}; if ({name} < 0) {name}++;\n"
            return dead + self.joined(node, list(map(rewritten, node.children)))

        self.apply(rule)

    def restate(self) -> None:
        def rule(node: Node, rewritten: Callable[[Node], str]) -> str | None:
            def part(field: str) -> str:
                child = node.child_by_field_name(field)
                return rewritten(child) if child else ""

            if self.chance.random() < 0.3:
                return None
            middle = text(node.children[1]) if node.child_count == 3 else ""
            if node.type.startswith(("binary", "comparison")) and middle in MIRRORED:
                left, _, right = map(rewritten, node.children)
                return f"{right} {MIRRORED[middle]} {left}"
            if "assignment" in node.type and middle in ("+=", "-=", "*="):
                return f"{part('left')} = {part('left')} {middle[0]} {part('right')}"
            if node.type == "update_expression":
                return f"{text(node).strip('+-')} {'+' if '+' in text(node) else '-'}= 1"
            if self.is_java and node.type == "for_statement":
                body = f"{part('body').removesuffix('}')} {part('update')}; }}"
                return f"{part('init')}\nwhile ({part('condition')}) {body}"
            if self.is_java and node.type == "if_statement" and part("alternative")[:1] == "{":
                return f"if (!{part('condition')}) {part('alternative')} else {part('consequence')}"
            return None

        self.apply(rule)


def disguised(source: str, suffix: str, depth: int, host: str, chance: random.Random) -> str:
    """`host` is the program that the deepest disguise hides the copy in."""
    copy = Disguise(source, suffix, chance)
    for step in [copy.restyle, copy.rename, copy.reorder, copy.pad, copy.restate][:depth]:
        step()
    return f"{host}\n{copy.source}" if depth == 6 else copy.source
