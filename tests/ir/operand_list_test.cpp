#include "core/ir/operand_list.h"

#include <QTest>
#include <random>

using namespace passlens;

class OperandListTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void copies_behave_as_copies_of_a_vector_do() {
    std::mt19937 random(1);  // NOLINT(cert-msc*)
    std::vector<std::pair<OperandList, std::vector<ValueId>>> versions(1);
    for (NodeId round = 0; round < 3000; ++round) {
      const std::size_t parent = versions.size() - 1 - (random() % std::min<std::size_t>(versions.size(), 5));
      auto [list, plain] = versions[parent];
      if (plain.empty() || random() % 8 == 0) {
        plain.resize(random() % 300);
        list.resize(plain.size());
      } else {
        const std::size_t slot = random() % plain.size();
        list[slot] = plain[slot] = {round};
      }

      std::vector<ValueId> was = versions[parent].second;
      std::vector<ValueId> is = plain;
      was.resize(300);
      is.resize(300);
      for_each_difference(versions[parent].first, list, [&](std::uint32_t slot, ValueId from, ValueId to) {
        QVERIFY(was[slot] == from && from != to);
        was[slot] = to;
      });
      QVERIFY(was == is);
      QCOMPARE(list == versions[parent].first, plain == versions[parent].second);
      versions.emplace_back(list, plain);
    }
    for (const auto& [list, plain] : versions) QVERIFY(std::ranges::equal(list, plain));
  }
};

QTEST_GUILESS_MAIN(OperandListTest)
#include "operand_list_test.moc"
