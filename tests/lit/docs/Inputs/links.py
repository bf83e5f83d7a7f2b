"""Checks that every relative link in the manual leads to a file, and to its heading."""
import re
import sys
from pathlib import Path


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)


def anchors(page: Path) -> list[str]:
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)]


root = Path(sys.argv[1])
readme, pages = root / "README.md", sorted(root.glob("docs/*.md"))
problems = [f"the README does not list {page.name}" for page in pages
            if f"(docs/{page.name})" not in readme.read_text()]
links = [(page, link) for page in [readme, *pages]
         for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`]*`", "", prose(page)))]
assert links
for page, link in links:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not target.exists() or (anchor and anchor not in anchors(target)):
        problems.append(f"{page.name}: {link} leads nowhere")
sys.exit("\n".join(problems) or None)
