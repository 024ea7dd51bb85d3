"""Tells a source's set-up from its program, by what each statement would do."""

import ast
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

FUNCTIONS = ("FunctionDef", "AsyncFunctionDef", "Lambda")
DEFINITIONS = FUNCTIONS + ("ClassDef",)
COMPREHENSIONS = ("ListComp", "SetComp", "DictComp", "GeneratorExp")
READERS = ("input", "raw_input", "builtins.input", "fileinput.input", "fileinput.FileInput")
STREAMS = ("sys.stdin.", "sys.__stdin__.")
OPENERS = ("open", "io.open", "io.FileIO", "os.read", "os.fdopen")
# A path is what a name stands for, such as `sys.stdin.readline`. The student's own start with this.
OWN = "<own>."
UNKNOWN = "<unknown>"
BUILT_IN = vars(sys.modules[len.__module__])
_scopes = {}  # type: dict[ast.AST, list[Any]]


def _kind(node):
    # type: (object) -> str
    return type(node).__name__


def _in_scope(node):
    # type: (ast.AST) -> list[Any]
    """`node` and what is below it, without looking into definitions or comprehensions."""
    if node not in _scopes:
        found = _scopes[node] = [node]
        for one in found:
            if one is node or _kind(one) not in DEFINITIONS + COMPREHENSIONS:
                found.extend(ast.iter_child_nodes(one))
    return _scopes[node]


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


def set_up_statements(tree, function):
    # type: (ast.Module, str) -> list[ast.stmt]
    return _setup(tree.body, _Module(tree, function), False)
