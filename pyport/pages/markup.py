"""Code and prose as HTML: highlighting by Pygments, and Markdown with formulas as MathML."""

from functools import cache
from typing import Any

import pygments
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name


def highlight(code: str, language: str) -> Markup:
    """A `pre` block. Each line is a box of its own, so that a wrapped one is indented."""
    html = pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    lines = "".join(f'<span class="line">{line}\n</span>' for line in html.split("\n")[:-1])
    return Markup(f'<pre class="code"><code>{lines}</code></pre>')


def highlight_css() -> Markup:
    return Markup("\n".join(HtmlFormatter(style="xcode").get_token_style_defs(".code")))


def markdown(text: str) -> Markup:
    """Markdown with $inline$ and $$displayed$$ LaTeX. Any HTML in it stays text."""
    return Markup(_parser().render(text))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False})
    return parser.use(dollarmath_plugin, allow_digits=False, renderer=_mathml)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")
