import ast
import re
from pathlib import Path

from hopyard import _core


def test_the_stub_declares_what_the_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def declared(body):
        return public(node.name for node in body if hasattr(node, "name"))

    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    classes = {node.name: node for node in stub.body if isinstance(node, ast.ClassDef)}
    assert declared(stub.body) == public(vars(_core))
    for name in public(classes):
        mixins = [classes[base.id] for base in classes[name].bases if base.id.startswith("_")]
        members = [member for node in (classes[name], *mixins) for member in node.body]
        assert declared(members) == public(vars(getattr(_core, name))), name


def test_every_public_member_says_what_it_is():
    def says_nothing(member):
        lines = (member.__doc__ or "").splitlines()
        return not [line for line in lines if line and " -> " not in line]

    found = {name: own for name, own in vars(_core).items() if not name.startswith("_")}
    for kind in [own for own in found.values() if isinstance(own, type)]:
        found |= {f"{kind.__name__}.{n}": own for n, own in vars(kind).items() if n[0] != "_"}
    assert [name for name, own in found.items() if says_nothing(own)] == []


def test_the_stub_names_each_parameter_as_the_module_does():
    def names(function):
        listed = function.args.args + function.args.kwonlyargs
        return {own.arg for own in listed} - {"self"}

    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    scopes = [(_core, stub)]
    scopes += [
        (getattr(_core, own.name), own)
        for own in stub.body
        if hasattr(own, "bases") and own.name[0] != "_"
    ]
    for owner, scope in scopes:
        for function in scope.body:
            if not isinstance(function, ast.FunctionDef) or function.name[0] == "_":
                continue
            member = getattr(owner, function.name)
            if not isinstance(member, property) and not function.args.posonlyargs:
                signature = member.__doc__.splitlines()[0].split(" -> ")[0]
                assert names(function) == set(re.findall(r"[( ](\w+): ", signature)), signature
