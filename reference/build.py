"""Write the student templates and the solved notebook: `python -m reference.build`."""

from pathlib import Path

from reference import render


def generated_files() -> dict[Path, bytes]:
    """Return what each generated file should hold."""
    return {
        render.ROOT / "student_template/exercise.py": render.script(solved=False).encode(),
        render.ROOT / "student_template/exercise.ipynb": render.notebook(solved=False).encode(),
        render.ROOT / "reference/solved.ipynb": render.notebook(solved=True).encode(),
    }


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_bytes(content)
        print(f"Wrote {path.relative_to(render.ROOT)}")
