#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

class LayeringTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void each_folder_of_the_core_includes_only_those_before_it() {
    const QStringList order{"ir",        "schemas", "kernels", "dialects",  "eval",     "passes",  "formats",
                            "scripting", "triage",  "layout",  "recording", "debugger", "teaching"};
    const QDir core(PASSLENS_SOURCE_DIR "/core");
    const QRegularExpression include("#include .([A-Za-z_/.]+)");
    int includes_seen = 0;
    for (QDirIterator files(core.path(), {"*.h", "*.cpp"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();) {
      QFile file(files.next());
      QVERIFY(file.open(QIODevice::ReadOnly));
      const QString name = core.relativeFilePath(file.fileName());
      const qsizetype level = order.indexOf(name.section('/', 0, 0));
      QVERIFY2(level >= 0, qPrintable(name));
      for (const QRegularExpressionMatch& match : include.globalMatch(file.readAll())) {
        const QString header = match.captured(1);
        const bool is_outside = header.startsWith('Q') || header.startsWith("views/") || header.startsWith("app/");
        const bool is_later = header.startsWith("core/") && order.indexOf(header.section('/', 1, 1)) > level;
        QVERIFY2(!is_outside && !is_later, qPrintable(name + " includes " + header));
        ++includes_seen;
      }
    }
    QVERIFY(includes_seen > 100);
  }
};

QTEST_GUILESS_MAIN(LayeringTest)
#include "layering_test.moc"
