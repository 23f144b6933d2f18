#!/usr/bin/env python3
"""Make the table with which clsas loads a sasmodels model that is written in C.

Runs the definition, as sasmodels would, so use it on files that you trust. Needs neither sasmodels nor numpy.
"""

import argparse
import ast
import builtins
import importlib.util
import json
import math
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Files of sasmodels' library for which clsas has its own versions.
PROVIDED = re.compile(
    r"lib/(adaptive|nonadaptive|gauss(20|76|150|500|5000)|core_shell|fractal_sq|polevl|sphere_form|wrc_cyl"
    r"|sas_(3j1x_x|J0|J1|JN|Si|erf|gamma|gammainc))\.c"
)
KINDS = {"": "other", "magnetic": "other", "volume": "size", "sld": "sld", "orientation": "angle"}
Q_ARGUMENTS = {"Iq": ["q"], "Iqac": ["qab", "qc"], "Iqabc": ["qa", "qb", "qc"], "Iqxy": ["qx", "qy"]}
VOLUMES = ("form_volume", "shell_volume")

# What a device cannot do, how it shows in C, and what to do about it.
COMPLEX = r"\bcomplex\.h\b|\b(double|float)\s+(complex|_Complex)\s+[\w*]|\b(complex|_Complex)\s+(double|float)\b"
UNSUPPORTED_C = {
    COMPLEX: "uses complex numbers, which OpenCL does not have; compute the real and imaginary parts as doubles",
    r"\b(malloc|calloc|realloc)\s*\(": "allocates memory, which a device cannot; use arrays of a fixed size",
}

Table = dict[str, Any]


class DefinitionError(Exception):
    """The definition cannot be turned into a table."""


class MissingModule:
    """Stands in for a module that is not installed. Tables use little more than inf and pi from theirs."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [entry for entry in dir(math) if not entry.startswith("_")]
        return getattr(math, name, self)

    def __call__(self, *arguments: Any, **options: Any) -> "MissingModule":
        """Definitions also call numpy, for their tests."""
        return self


def forgiving_import(*arguments: Any, **options: Any) -> Any:
    try:
        return builtins.__import__(*arguments, **options)
    except ImportError:
        return MissingModule()


def check_is_not_derived(tree: ast.Module) -> None:
    """Refuses a definition that asks sasmodels to build it from other models."""
    # Calls within functions and `if` blocks belong to tests and demonstrations.
    assignments = [node for node in tree.body if isinstance(node, ast.Assign)]
    assigned = {getattr(target, "id", None) for node in assignments for target in node.targets}
    builders = {"reparameterize"} if "parameters" in assigned else {"reparameterize", "load_model_info", "load_model"}
    for call in (node for statement in assignments for node in ast.walk(statement) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name not in builders:
            continue
        first = call.args[0] if call.args else None
        base = str(first.value) if isinstance(first, ast.Constant) else "MODEL"
        if name == "reparameterize":
            raise DefinitionError(
                f"it gives new parameters to the model {base}, whose C is sasmodels' own; copy that model's .py and .c "
                "files, compute its parameters from yours at the top of each C function, and convert the copy"
            )
        raise DefinitionError(
            f"it only combines other models, which needs no table: give clsas '{base}' as the model, "
            "with the table of each plug-in in it in place of its name"
        )


@dataclass
class Definition:
    path: Path
    values: Table
    lines: dict[str, int]  # where each name's value starts

    @staticmethod
    def load(path: Path) -> "Definition":
        values: Table = {"__name__": path.stem, "__file__": str(path)}
        values["__builtins__"] = vars(builtins) | {"__import__": forgiving_import}
        try:
            tree = ast.parse(path.read_bytes(), str(path))
            check_is_not_derived(tree)
            exec(compile(tree, str(path), "exec"), values)
        except DefinitionError:
            raise
        except Exception as error:
            raise DefinitionError(f"cannot run it: {type(error).__name__}: {error}") from error
        assignments = [(node.targets[0], node.value.lineno) for node in tree.body if isinstance(node, ast.Assign)]
        return Definition(path, values, {name.id: line for name, line in assignments if isinstance(name, ast.Name)})


def parameter_entry(name: str, units: str, default: float, limits: Any, kind: str = "", description: str = "") -> Table:
    name, _, length = (part.strip() for part in name.rstrip("]").partition("["))
    if kind not in KINDS:
        raise DefinitionError(f"parameter {name} has the unknown kind {kind!r}")
    if kind == "" and (name.startswith("sld") or name.endswith("sld")):
        kind = "sld"
    entry: Table = {"name": name, "units": units, "default": float(default), "kind": KINDS[kind]}
    if limits and isinstance(limits[0], list | tuple):
        entry["choices"] = list(limits[0])
        entry["limits"] = [0, len(limits[0]) - 1]
    elif limits and kind != "sld":
        entry["limits"] = [float(limit) for limit in limits]
    if length:
        entry |= {"length": int(length)} if length.isdigit() else {"length_control": length}
    return entry | {"description": description}


def parameter_table(definition: Definition) -> list[Table]:
    try:
        entries = [parameter_entry(*row) for row in definition.values["parameters"]]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DefinitionError(f"its `parameters` table is missing or malformed: {error}") from error
    by_name = {entry["name"]: entry for entry in entries}
    for entry in entries:
        if "length_control" in entry:
            control = by_name.get(entry["length_control"], {})
            most = control.get("limits", [0, math.inf])[1]
            if not math.isfinite(most):
                raise DefinitionError(f"the length of {entry['name']} must name a parameter with an upper limit")
            entry["length"] = int(most)
            if control["kind"] == "size":
                control["dispersible"] = False
    return entries


def signature(function: str, parameters: list[Table]) -> str:
    def of_kinds(*kinds: str) -> list[str]:
        return [f"{p['name']}[]" if "length" in p else p["name"] for p in parameters if p["kind"] in kinds]

    arguments = of_kinds("size") if function in VOLUMES else Q_ARGUMENTS[function] + of_kinds("other", "size", "sld")
    if function == "Iqxy":
        arguments += of_kinds("angle")
    return f"static double {function}({', '.join(f'double {name}' for name in arguments) or 'void'})"


def inline_code(definition: Definition, parameters: list[Table]) -> str:
    """The C that the definition holds in strings, marked so that compile errors point into the definition."""
    parts = []
    for name in ("c_code", *VOLUMES, *Q_ARGUMENTS):
        code = definition.values.get(name)
        if isinstance(code, str):
            mark = f"#line {definition.lines.get(name, 1)} {json.dumps(definition.path.name, ensure_ascii=False)}\n"
            parts.append(
                f"{mark}{code}\n" if name == "c_code" else f"{signature(name, parameters)} {{\n{mark}{code}\n}}\n"
            )
    return "".join(parts)


def source_entry(name: str, definition: Definition, folder: Path) -> str:
    """How a table in `folder` names one of the definition's C files."""
    if PROVIDED.fullmatch(name):
        return name
    if Path(name).name == "cl_complex.h":
        raise DefinitionError(f"through {name}, it {UNSUPPORTED_C[COMPLEX]}")
    installed = importlib.util.find_spec("sasmodels")
    places = [definition.path.parent]
    if installed and installed.origin:
        places.append(Path(installed.origin).parent / "models")
    for place in places:
        if (place / name).is_file():
            return os.path.relpath((place / name).resolve(), folder.resolve())
    advice = "" if installed else "; if it is one of sasmodels' own, install sasmodels or copy the file there"
    raise DefinitionError(f"its source file {name} is not in {' or '.join(map(str, places))}{advice}")


def check_runs_on_a_device(name: str, code: str) -> None:
    # A file that asks where it runs may keep such code away from a device.
    if re.search(r"\bUSE_(OPENCL|GPU)\b|__OPENCL_VERSION__", code):
        return
    code = re.sub(r"//.*|/\*[\s\S]*?\*/|#\s*if\s+0\b[\s\S]*?#\s*endif", "", code)
    for pattern, reason in UNSUPPORTED_C.items():
        if re.search(pattern, code):
            raise DefinitionError(f"{name} {reason}")


def toml_value(value: Any) -> str:
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(entry)}" for key, entry in value.items()) + " }"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {toml_value(entry)},\n" for entry in value) + "]"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return repr(value)


def convert(definition: Definition, output: Path) -> dict[Path, str]:
    """The files to write: the table, and a C file if the definition holds code."""
    values = definition.values
    if callable(values.get("Iq")) or callable(values.get("Fq")):
        raise DefinitionError(
            "it computes in Python, which cannot run on a device; write the body of Iq in C, as a string: "
            'Iq = "return exp(-q*q*rg*rg/3);" (and form_volume likewise, if it has one)'
        )
    if "parameters" not in values and "model_info" in values:
        raise DefinitionError("it is built from another model; convert that one, or name it to clsas if it is built in")
    parameters = parameter_table(definition)
    sources = [source_entry(name, definition, output.parent) for name in values.get("source", [])]
    for name in sources:
        if not PROVIDED.fullmatch(name):
            check_runs_on_a_device(name, (output.parent / name).read_text(encoding="latin-1"))
    files = {}
    if code := inline_code(definition, parameters):
        check_runs_on_a_device("its C code", code)
        files[output.with_suffix(".inline.c")] = code
        sources.append(output.with_suffix(".inline.c").name)
    if all(PROVIDED.fullmatch(name) for name in sources):
        raise DefinitionError("it names no C file of its own and holds no C code")
    table: Table = {key: str(values[key]).strip() for key in ("title", "category", "description") if values.get(key)}
    table |= {"language": "sasmodels", "source": sources, "form": "averages" if values.get("have_Fq") else "intensity"}
    if values.get("valid"):
        table["valid"] = str(values["valid"])
    if values.get("radius_effective_modes"):
        table["radius_effective_modes"] = list(values["radius_effective_modes"])
    if values.get("structure_factor"):
        table["structure_factor"] = True
    # Single precision must be declared safe: sasmodels merely assumes it where a definition is silent.
    if values.get("single"):
        table["single_precision_safe"] = True
    table["parameters"] = parameters
    return files | {output: "".join(f"{key} = {toml_value(value)}\n" for key, value in table.items())}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("definition", type=Path, help="the model's .py file")
    parser.add_argument("-o", "--output", type=Path, help="the table to write (default: NAME.toml in this folder)")
    parser.add_argument("--force", action="store_true", help="replace files that exist")
    options = parser.parse_args()
    try:
        files = convert(Definition.load(options.definition), options.output or Path(f"{options.definition.stem}.toml"))
        for path in files:
            if path.exists() and not options.force:
                raise DefinitionError(f"{path} exists; --force replaces it")
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
            print(path)
    except (DefinitionError, OSError) as error:
        print(f"error: {options.definition}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
