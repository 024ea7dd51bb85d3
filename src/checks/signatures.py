"""Reports the top-level functions of the submission, and the methods of its classes, unrun."""

import ast
import json
import os

import judge_harness


def parameters(arguments):
    # type: (ast.arguments) -> list[str]
    def name(parameter):
        # type: (object) -> str
        return str(getattr(parameter, "arg", None) or getattr(parameter, "id", parameter))

    names = [name(one) for one in getattr(arguments, "posonlyargs", []) + arguments.args]
    names += ["*" + name(arguments.vararg)] if arguments.vararg else []
    names += [name(one) for one in getattr(arguments, "kwonlyargs", [])]
    return names + (["**" + name(arguments.kwarg)] if arguments.kwarg else [])


def functions(node, prefix):
    # type: (ast.AST, str) -> list[dict[str, object]]
    found = []  # type: list[dict[str, object]]
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            found.append({"name": prefix + child.name, "parameters": parameters(child.args)})
        elif isinstance(child, ast.ClassDef):
            found += functions(child, prefix + child.name + ".")
        elif isinstance(child, ast.stmt):
            found += functions(child, prefix)
    return found


with open(os.environ["JUDGE_FILE"], "rb") as file:
    judge_harness.answer(json.dumps(functions(ast.parse(file.read()), "")))
