"""Gives a driver the student's function, without running the student's program.

Python 2 has to read this file too, which is why its types are in comments.
"""

import __future__

import ast
import io
import json
import os
import sys
import traceback
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable  # noqa: F401

FUNCTIONS = ("FunctionDef", "AsyncFunctionDef", "Lambda")
DEFINITIONS = FUNCTIONS + ("ClassDef",)
COMPREHENSIONS = ("ListComp", "SetComp", "DictComp", "GeneratorExp")
READERS = ("input", "raw_input", "builtins.input", "fileinput.input", "fileinput.FileInput")
STREAMS = ("sys.stdin.", "sys.__stdin__.")
OPENERS = ("open", "io.open", "io.FileIO", "os.read", "os.fdopen")
# A path is what a name stands for, such as `sys.stdin.readline`. The student's own start with this.
OWN = "<own>."
UNKNOWN = "<unknown>"
TEXT = (str, type(b"".decode()))
WHOLE = (int, type(2**64))
NOT_FINITE = {"nan": "<NaN>", "inf": "<Infinity>", "-inf": "<-Infinity>"}
# The key under which a value that is not plain data has the name of its class.
CLASS = "<class>"
# Modules whose values say all that they are when they are printed.
WRITTEN_OUT = ("datetime", "decimal", "fractions", "ipaddress", "pathlib", "uuid")
BUILT_IN = vars(sys.modules[len.__module__])
HEAP_TYPE = 1 << 9
DEEPEST = 120
FUTURE_FLAGS = sum(getattr(__future__, name).compiler_flag for name in __future__.all_feature_names)


def _kind(node):
    # type: (object) -> str
    return type(node).__name__


def _in_scope(node):
    # type: (ast.AST) -> list[Any]
    """`node` and what is below it, without looking into definitions or comprehensions."""
    found = [node]
    for one in found:
        if one is node or _kind(one) not in DEFINITIONS + COMPREHENSIONS:
            found.extend(ast.iter_child_nodes(one))
    return found


def _imported(node):
    # type: (Any) -> dict[str, str]
    """The names that an import gives, and their paths."""
    names = {}
    for alias in node.names:
        if alias.name == "*":
            names.update({"stdin": "sys.stdin"} if node.module == "sys" else {})
        elif isinstance(node, ast.ImportFrom):
            names[alias.asname or alias.name] = str(node.module) + "." + alias.name
        else:
            package = alias.name.split(".")[0]
            names[alias.asname or package] = alias.name if alias.asname else package
    return names


def _assigned(node):
    # type: (ast.AST) -> set[str]
    """The names that get a value in the scope of `node`, parameters included."""
    names, shared = set(), set()
    for one in _in_scope(node):
        if isinstance(one, ast.Name) and _kind(one.ctx) in ("Store", "Param"):
            names.add(one.id)
        elif _kind(one) == "arg":
            names.add(one.arg)
        elif isinstance(one, ast.Global):
            shared.update(one.names)
        elif one is not node and _kind(one) in DEFINITIONS and hasattr(one, "name"):
            names.add(one.name)
    return names - shared


def _used(node):
    # type: (ast.AST) -> set[str]
    """The names that `node` takes from the scope around it."""
    names = set()
    for one in _in_scope(node):
        if isinstance(one, ast.Name):
            names.add(one.id)
        elif one is not node and _kind(one) in DEFINITIONS + COMPREHENSIONS:
            names |= _used(one)
    return names - _assigned(node) if _kind(node) in FUNCTIONS + COMPREHENSIONS else names


def _opens_input(path, call):
    # type: (str, ast.Call) -> bool
    if path not in OPENERS or not call.args:
        return False
    try:
        return ast.literal_eval(call.args[0]) in (0, "/dev/stdin")
    except (ValueError, TypeError):
        return False


class _Effects:
    """What running a statement leads to."""

    def __init__(self):
        # type: () -> None
        self.reads_input = False
        self.calls = set()  # type: set[str]
        self.paths = set()  # type: set[str]


class _Module:
    """What the top-level names stand for, after the statements that have been run so far."""

    def __init__(self, tree, function):
        # type: (ast.Module, str) -> None
        self.function = function
        self.is_method = function not in _assigned(tree)
        self.names = {}  # type: dict[str, str]
        self.bodies = {}  # type: dict[str, ast.AST]
        self.needed = self._needed(tree)

    def _needed(self, tree):
        # type: (ast.Module) -> set[str]
        """The names that the function may depend on."""
        uses = {}  # type: dict[str, set[str]]
        for node in _in_scope(tree):
            if isinstance(node, ast.Assign) or _kind(node) in DEFINITIONS:
                owners = _assigned(node) if isinstance(node, ast.Assign) else set()
                owners.add(getattr(node, "name", ""))
                if isinstance(node, ast.ClassDef):
                    owners |= _assigned(node) & {self.function}
                for owner in owners:
                    uses.setdefault(owner, set()).update(_used(node))
        needed = [self.function]
        for name in needed:
            needed.extend(uses.pop(name, ()))
        return set(needed)

    def path(self, node, local):
        # type: (ast.AST, dict[str, str]) -> str
        """What an expression stands for. An instance stands for its class."""
        if isinstance(node, ast.Name):
            return local.get(node.id) or self.names.get(node.id, node.id)
        if isinstance(node, ast.Attribute):
            return self.path(node.value, local) + "." + node.attr
        if isinstance(node, ast.Call):
            made = self.path(node.func, local)
            if isinstance(self.bodies.get(made), ast.ClassDef):
                return made
        return UNKNOWN

    def note(self, statement):
        # type: (Any) -> None
        """Records the names that a statement gives, once it has been chosen to run."""
        for node in _in_scope(statement) if _kind(statement) not in DEFINITIONS else [statement]:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                self.names.update(_imported(node))
            elif _kind(node) in DEFINITIONS and hasattr(node, "name"):
                self._define(node.name, node)
            elif isinstance(node, ast.Assign):
                self._assign(node)

    def _define(self, name, node):
        # type: (str, ast.AST) -> None
        self.names[name] = OWN + name
        self.bodies[OWN + name] = node
        for member in node.body if isinstance(node, ast.ClassDef) else []:
            if isinstance(member, ast.FunctionDef):
                self.bodies[OWN + name + "." + member.name] = member

    def _assign(self, node):
        # type: (ast.Assign) -> None
        value = self.path(node.value, {})
        self.names.update({name: OWN + name for name in _assigned(node)})
        for target in node.targets:
            if isinstance(target, ast.Name) and isinstance(node.value, ast.Lambda):
                self._define(target.id, node.value)
            elif isinstance(target, ast.Name) and not value.startswith(UNKNOWN):
                self.names[target.id] = value

    def _locals(self, node, outer):
        # type: (ast.AST, dict[str, str]) -> dict[str, str]
        local = dict(outer)
        local.update(dict.fromkeys(_assigned(node), UNKNOWN))
        for one in _in_scope(node):
            if isinstance(one, (ast.Import, ast.ImportFrom)):
                local.update(_imported(one))
        for one in _in_scope(node):
            if isinstance(one, ast.Assign) and isinstance(one.targets[0], ast.Name):
                local[one.targets[0].id] = self.path(one.value, local)
        return local

    def effects(self, statement):
        # type: (ast.stmt) -> _Effects
        """Follows the calls of the student's own functions and methods."""
        effects = _Effects()
        pending = [(statement, {}, False)]  # type: list[tuple[ast.AST, dict[str, str], bool]]
        while pending:
            scope, local, is_called = pending.pop()
            for node in _in_scope(scope):
                is_inner = _kind(node) in COMPREHENSIONS or is_called and _kind(node) in FUNCTIONS
                if is_inner and node is not scope:
                    pending.append((node, self._locals(node, local), is_called))
                for callee in self._record(node, local, effects):
                    inner = self._locals(self.bodies[callee], {})
                    inner["self"] = callee.rpartition(".")[0]
                    pending.append((self.bodies[callee], inner, True))
        return effects

    def _record(self, node, local, effects):
        # type: (ast.AST, dict[str, str], _Effects) -> list[str]
        """Adds what one node does, and gives the functions that it is the first to call."""
        if isinstance(node, (ast.Name, ast.Attribute)):
            path = self.path(node, local)
            effects.paths.add(path)
            effects.reads_input |= (path + ".").startswith(STREAMS)
        if isinstance(node, ast.Global):
            effects.paths.update(OWN + name for name in node.names)
        if not isinstance(node, ast.Call):
            return []
        path = self.path(node.func, local)
        effects.reads_input |= path in READERS or _opens_input(path, node)
        new = {path, path + ".__init__"} - effects.calls
        effects.calls |= new
        return [callee for callee in new if _kind(self.bodies.get(callee)) in FUNCTIONS]

    def _calls_function(self, effects):
        # type: (_Effects) -> bool
        if self.names.get(self.function) in effects.calls:
            return True
        own = [path for path in effects.calls if path in self.bodies]
        return self.is_method and any(path.endswith("." + self.function) for path in own)

    def is_program(self, statement):
        # type: (ast.stmt) -> bool
        """Whether a statement reads the input or calls the function."""
        if isinstance(statement, ast.If) and "__name__" in ast.dump(statement.test):
            return True
        is_assignment = isinstance(statement, ast.Assign)
        if is_assignment and not any(isinstance(one, ast.Call) for one in _in_scope(statement)):
            # Giving the input another name reads nothing yet.
            if _kind(getattr(statement, "value", None)) not in COMPREHENSIONS:
                return False
        effects = self.effects(statement)
        if effects.reads_input:
            return True
        return self._calls_function(effects) and not self._makes_needed_table(statement)

    def _makes_needed_table(self, statement):
        # type: (ast.stmt) -> bool
        """The function cannot do without a table that it uses, even if it helped to fill it."""
        new = _assigned(statement) - set(self.names) - set(BUILT_IN)
        return isinstance(statement, ast.Assign) and bool(new & self.needed)

    def touches_needed(self, statement):
        # type: (ast.stmt) -> bool
        own = [path for path in self.effects(statement).paths if path.startswith(OWN)]
        names = {path.split(".")[1] for path in own}
        return bool((names - {self.function}) & self.needed)


def _setup(statements, module, nested):
    # type: (list[ast.stmt], _Module, bool) -> list[ast.stmt]
    """The statements that are not the program, also from within the blocks that hold it."""
    kept = []  # type: list[ast.stmt]
    for statement in statements:
        if _kind(statement) not in DEFINITIONS and module.is_program(statement):
            if not isinstance(statement, (ast.For, ast.While)):
                kept += _setup(getattr(statement, "body", []), module, True)
            continue
        is_action = nested and isinstance(statement, (ast.Expr, ast.While))
        if not is_action or isinstance(statement, ast.Expr) and module.touches_needed(statement):
            module.note(statement)
            kept.append(statement)
    return kept


class _ReadsInput(BaseException):
    """Ends a statement that has turned out to be part of the program."""


class _NoInput(io.RawIOBase):
    """Stops whatever reads it while the source is loaded, and is empty afterwards."""

    is_loading = True

    def readable(self):
        # type: () -> bool
        return True

    def fileno(self):
        # type: () -> int
        return os.open(os.devnull, os.O_RDONLY)

    def readinto(self, buffer):
        # type: (Any) -> int
        if self.is_loading:
            raise _ReadsInput
        return 0


def _let_reads_escape(tree):
    # type: (ast.Module) -> None
    """Keeps a loop that asks again after a bare `except:` from swallowing `_ReadsInput`."""
    BUILT_IN["_JudgeReadsInput"] = _ReadsInput
    model = ast.parse("try: pass\nexcept _JudgeReadsInput: raise").body[0]  # type: Any
    for node in ast.walk(tree):
        handlers = getattr(node, "handlers", [])
        if any(one.type is None or "BaseException" in _used(one.type) for one in handlers):
            handlers.insert(0, model.handlers[0])


def _run_definitions(path, function):
    # type: (str, str) -> dict[str, Any]
    """Runs the top-level statements that are not part of the program, past any that fail."""
    with open(path, "rb") as file:
        source = file.read()
    flags = compile(source, path, "exec", 0, True).co_flags & FUTURE_FLAGS
    tree = ast.parse(source, path)
    _let_reads_escape(tree)
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__ = path
    for statement in _setup(tree.body, _Module(tree, function), False):
        tree.body = [statement]
        try:
            eval(compile(tree, path, "exec", flags, True), vars(module))
        except (SystemExit, _ReadsInput):
            pass
        except Exception:
            traceback.print_exc()
    return vars(module)


def load():
    # type: () -> Callable[..., Any]
    """The student's function. Read the input first: it is closed to the student's code."""
    path, name = os.environ["JUDGE_FILE"], os.environ["JUDGE_FUNCTION"]
    stdout, no_input = sys.stdout, _NoInput()
    with open(os.devnull, "w") as nowhere:
        sys.stdin, sys.stdout = io.TextIOWrapper(io.BufferedReader(no_input)), nowhere
        names = _run_definitions(path, name)
    sys.stdout, no_input.is_loading = stdout, False
    holders = [
        value for value in names.values() if getattr(value, "__module__", "") == "submission"
    ]
    holders = [
        value
        for value in holders
        if not isinstance(value, types.FunctionType) and hasattr(value, name)
    ]
    found = names.get(name)  # type: Callable[..., Any] | None
    if found is None and len(holders) == 1 and callable(holders[0]):
        found = getattr(holders[0](), name)
    if not callable(found):
        sys.exit("judge: " + path + " does not define a function " + name)
    return found


def answer(value):
    # type: (object) -> None
    """Makes `value` the output. With None, what was printed is the output."""
    if value is not None:
        with open(os.environ["JUDGE_RESULT"], "w") as result:
            result.write(_in_full(value) + "\n")


def _in_full(value):
    # type: (object) -> str
    """Like `str`, where that would show only a type and an address, or leave out the middle."""
    if "numpy" in sys.modules:
        sys.modules["numpy"].set_printoptions(threshold=sys.maxsize)
    if "pandas" in sys.modules:
        for option in ("max_rows", "max_columns", "max_colwidth"):
            sys.modules["pandas"].set_option("display." + option, None)
    text = str(value)
    shows_an_address = " at 0x" in text and not isinstance(value, TEXT)
    return json.dumps(_content(value, []), sort_keys=True) if shows_an_address else text


def _content(value, around):
    # type: (Any, list[int]) -> Any
    """Plain data that differs wherever two values do. `around` has the ids of its holders."""
    if value is None or isinstance(value, (bool, TEXT, WHOLE)):
        return value
    if isinstance(value, float):
        return NOT_FINITE.get(float.__repr__(value), value)
    if id(value) in around:
        return {CLASS: "cycle", "up": len(around) - around.index(id(value))}
    if len(around) > DEEPEST:
        sys.exit("judge: the result is nested too deeply to be compared")
    within = around + [id(value)]
    return _parts(value, lambda part: _content(part, within))


def _parts(value, content):
    # type: (Any, Callable[[Any], Any]) -> Any
    """The `content` of each part of a value that has parts."""
    kind = value.__class__
    if isinstance(value, (list, tuple)):
        return [content(item) for item in value]
    if isinstance(value, dict):
        return _mapping([(content(key), content(item)) for key, item in value.items()])
    if isinstance(value, (set, frozenset)):
        return {CLASS: "set", "items": sorted(map(content, value), key=_order)}
    if isinstance(value, (bytes, bytearray)):
        return {CLASS: "bytes", "items": list(bytearray(value))}
    library = kind.__module__.split(".")[0]
    if library == "pandas":
        return _pandas(value, content)
    if hasattr(value, "tolist"):
        return content(value.tolist())
    if library in WRITTEN_OUT or isinstance(value, complex) or hasattr(kind, "__members__"):
        shortest = value.normalize() if library == "decimal" else value
        return {CLASS: kind.__name__, "value": str(shortest)}
    if _is_pure_python(kind) or kind.__name__ == "SimpleNamespace":
        fields = {name: content(field) for name, field in _fields(value).items()}
        return dict(fields, **{CLASS: kind.__name__})
    if hasattr(value, "__next__") or hasattr(value, "next"):
        return {CLASS: "iterator", "items": [content(item) for item in value]}
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):
        return content(dict(value))
    if hasattr(value, "__iter__") and not isinstance(value, type):
        return {CLASS: kind.__name__, "items": [content(item) for item in value]}
    sys.exit("judge: the result holds a " + kind.__name__ + ", which has no content to compare")


def _order(item):
    # type: (Any) -> tuple[int, Any]
    if isinstance(item, (WHOLE, float)):
        return (0, item)
    return (1, item) if isinstance(item, TEXT) else (2, json.dumps(item, sort_keys=True))


def _mapping(pairs):
    # type: (list[tuple[Any, Any]]) -> Any
    """A JSON object, unless that cannot tell the keys apart."""
    if not any(isinstance(key, (list, dict)) for key, _ in pairs):
        named = {key if isinstance(key, TEXT) else json.dumps(key): item for key, item in pairs}
        if len(named) == len(pairs):
            return named
    return {CLASS: "dict", "items": sorted(map(list, pairs), key=lambda pair: _order(pair[0]))}


def _pandas(value, content):
    # type: (Any, Callable[[Any], Any]) -> Any
    pandas = sys.modules["pandas"]
    if isinstance(value, pandas.DataFrame):
        rows = list(value.itertuples(index=False, name=None))
        parts = {"columns": list(value.columns), "index": list(value.index), "values": rows}
        return dict(content(parts), **{CLASS: "DataFrame"})
    if isinstance(value, pandas.Series) and list(value.index) != list(range(len(value))):
        parts = {"index": list(value.index), "values": value.tolist()}
        return dict(content(parts), **{CLASS: "Series"})
    if hasattr(value, "tolist"):
        return content(value.tolist())
    if pandas.api.types.is_scalar(value):
        return {CLASS: type(value).__name__, "value": str(value)}
    sys.exit("judge: the result holds a " + type(value).__name__ + ", which cannot be compared")


def _is_pure_python(kind):
    # type: (Any) -> bool
    """Whether all of an instance's state is in its attributes, with none kept by code in C."""
    bases = [base for base in getattr(kind, "__mro__", []) if base is not object]
    has_attributes = not bases or any(
        "__dict__" in vars(base) or "__slots__" in vars(base) for base in bases
    )
    return kind is not object and has_attributes and all(b.__flags__ & HEAP_TYPE for b in bases)


def _fields(value):
    # type: (Any) -> dict[str, Any]
    fields = dict(getattr(value, "__dict__", {}))
    for base in getattr(value.__class__, "__mro__", []):
        for name, slot in vars(base).items():
            if isinstance(slot, types.MemberDescriptorType) and hasattr(value, name):
                fields[name] = getattr(value, name)
    fields.pop("__dict__", None)
    return fields


def call_with_json():
    # type: () -> None
    arguments = json.load(sys.stdin)
    answer(json.dumps(_content(load()(*arguments), [])))
