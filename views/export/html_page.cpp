#include "views/export/html_page.h"

#include "views/style/text.h"

namespace passlens::views {
namespace {

constexpr auto head = R"(<!DOCTYPE html>
<html lang='en'>
<head>
<meta charset='utf-8'/>
<meta name='viewport' content='width=device-width, initial-scale=1'/>
<meta http-equiv='Content-Security-Policy' content='default-src &#39;none&#39;; style-src &#39;unsafe-inline&#39;'/>
<style>
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em }
table { border-collapse: collapse; margin: .8em 0; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .2em 1.6em .2em 0; border-bottom: 1px solid #8884 }
pre { font-size: 13px; background: #8882; padding: .8em; white-space: pre-wrap }
mark { display: inline-block; width: 100%; background: #fb04; color: inherit; font-weight: bold }
svg { max-width: 100%; height: auto }
.good, .bad { padding: .6em 1em; border-left: 4px solid #188038; background: #18803818 }
.bad { border-color: #c5221f; background: #c5221f18 }
</style>
)";

QString escaped(const QString& text) {
  QStringList lines = text.split('\n');
  for (QString& line : lines) line = printable(line).toHtmlEscaped();
  return lines.join('\n');
}

QString element(const QString& tag, const QString& text) { return "<" + tag + ">" + escaped(text) + "</" + tag + ">"; }

QString row(const QString& tag, const QStringList& cells) {
  QString text = "<tr>";
  for (const QString& cell : cells) text += element(tag, cell);
  return text + "</tr>\n";
}

}  // namespace

HtmlPage::HtmlPage(const QString& title) : title_(title), body_(element("h1", title) + "\n") {}

void HtmlPage::heading(const QString& text) { body_ += element("h2", text) + "\n"; }

void HtmlPage::paragraph(const QString& text) { body_ += element("p", text) + "\n"; }

void HtmlPage::verdict(const QString& text, bool is_bad) {
  body_ += (is_bad ? "<p class='bad'>" : "<p class='good'>") + escaped(text) + "</p>\n";
}

void HtmlPage::table(const QStringList& header, const QList<QStringList>& rows) {
  body_ += "<table>\n";
  if (!header.isEmpty()) body_ += row("th", header);
  for (const QStringList& cells : rows) body_ += row("td", cells);
  body_ += "</table>\n";
}

void HtmlPage::code(const QString& text) { body_ += element("pre", text) + "\n"; }

void HtmlPage::source(const QString& text, int line) {
  constexpr int above = 14;
  constexpr int below = 3;
  const QStringList lines = QString(text).remove('\r').chopped(text.endsWith('\n') ? 1 : 0).split('\n');
  QStringList shown;
  for (int number = std::max(1, line - above); number <= std::min<qsizetype>(line + below, lines.size()); ++number) {
    const QString numbered = QString("%1  ").arg(number, 4) + lines[number - 1];
    shown << (number == line ? element("mark", numbered) : escaped(numbered));
  }
  body_ += "<pre>" + shown.join('\n') + "</pre>\n";
}

void HtmlPage::picture(const Picture& picture) { body_ += picture.svg(); }

QString HtmlPage::text() const {
  return head + element("title", title_) + "\n</head>\n<body>\n" + body_ + "</body>\n</html>\n";
}

void HtmlPage::write(const Path& path) const {
  concerning(to_string(path), [&] { write_file(path, text().toStdString()); });
}

}  // namespace passlens::views
