"""Code and prose as HTML: highlighting by Pygments, and Markdown with formulas as MathML."""

import re
from functools import cache
from typing import Any

import pygments
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name


def highlight(code: str, language: str, against: str = "") -> Markup:
    """A `pre` block. Each line is a box of its own, so that a wrapped one is indented.

    If `against` is another version of the code, the lines that it lacks are marked.
    """
    html = pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    kept = ["", *against.split("\n")]
    changed = {i for i, line in enumerate(code.split("\n")) if against and line not in kept}
    lines = "".join(
        f'<span class="line{" changed" * (i in changed)}">{line}\n</span>'
        for i, line in enumerate(html.split("\n")[:-1])
    )
    return Markup(f'<pre class="code"><code>{lines}</code></pre>')


def highlight_css() -> Markup:
    return Markup("\n".join(HtmlFormatter(style="xcode").get_token_style_defs(".code")))


def code_spans(text: str) -> Markup:
    """Plain text, in which only `code` is markup."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def markdown(text: str) -> Markup:
    """Markdown with $inline$ and $$displayed$$ LaTeX. Any HTML in it stays text."""
    return Markup(_parser().render(text))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False})
    return parser.use(dollarmath_plugin, allow_digits=False, renderer=_mathml)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")
