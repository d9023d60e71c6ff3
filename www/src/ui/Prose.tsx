import { Lexer, type MarkedToken, type Token } from "marked";
import { type ComponentChildren, h } from "preact";

/** `Quoted` text, and IPv4 or IPv6 ranges. */
const CODE = /(`[^`]+`|\b\d{1,3}(?:\.\d{1,3}){3}(?:\/\d+)?|\b[\da-f]{1,4}(?::[\da-f]{0,4}){2,7}\/\d+)/;

/** One of netfit's messages. It quotes the user's text, so it is never read as Markdown or HTML. */
export function Prose({ text }: { text: string }) {
  const parts = text.split(CODE);
  return <>{parts.map((part, index) => (index % 2 ? h("code", {}, part.replace(/^`|`$/g, "")) : part))}</>;
}

/** A rule's page or an example's README, built as elements. */
export function Markdown({ text }: { text: string }) {
  return <div class="markdown">{render(Lexer.lex(text))}</div>;
}

export const firstParagraph = (markdown: string): string =>
  Lexer.lex(markdown).find((token) => token.type === "paragraph")?.raw ?? "";

export function InlineMarkdown({ text }: { text: string }) {
  return <>{render(Lexer.lexInline(text))}</>;
}

const render = (tokens: Token[]): ComponentChildren => (tokens as MarkedToken[]).map(renderToken);

function renderToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "heading":
      // The dialog shows the title.
      return token.depth > 1 && <h3>{render(token.tokens)}</h3>;
    case "paragraph":
      return <p>{render(token.tokens)}</p>;
    case "code":
      return <pre data-caption={token.lang?.split(" ")[1]}>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "list":
      return h(
        token.ordered ? "ol" : "ul",
        {},
        ...token.items.map((item) => h("li", {}, render(item.tokens))),
      );
    case "table": {
      const row = (tag: string, cells: { tokens: Token[] }[]) =>
        h("tr", {}, ...cells.map((cell) => h(tag, {}, render(cell.tokens))));
      return h(
        "table",
        {},
        h("tbody", {}, row("th", token.header), ...token.rows.map((cells) => row("td", cells))),
      );
    }
    case "strong":
    case "em":
    case "blockquote":
      return h(token.type, {}, render(token.tokens));
    default:
      // Links lead into the repository, so only their text is shown.
      if ("tokens" in token && token.tokens) return render(token.tokens);
      return "text" in token && token.text;
  }
}
