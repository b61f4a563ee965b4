#include "core/ir/threads.h"

#include <QTest>
#include <atomic>
#include <thread>

#include "tests/support/running.h"

using namespace passlens;
using namespace passlens::test;

class ThreadsTest : public QObject {
  Q_OBJECT

  static bool does_each_piece_once(Int outer, Int inner) {
    std::vector<int> visits(outer * inner);
    share(outer, [&](Int i) { share(inner, [&](Int j) { ++visits[(i * inner) + j]; }); });
    return std::ranges::all_of(visits, [](int count) { return count == 1; });
  }

 private Q_SLOTS:
  void nested_calls_do_each_piece_once() {
    for (const Int outer : {0, 1, 2, 3, 100}) {
      for (const Int inner : {0, 1, 2, 50}) QVERIFY(does_each_piece_once(outer, inner));
    }
  }

  void several_threads_may_call_at_once() {
    std::atomic<int> wrong = 0;
    std::vector<std::thread> callers(4);
    for (std::thread& caller : callers) {
      caller = std::thread([&] {
        for (int round = 0; round < 200; ++round) wrong += does_each_piece_once(3, 5) ? 0 : 1;
      });
    }
    for (std::thread& caller : callers) caller.join();
    QCOMPARE(wrong, 0);
  }

  void a_failure_reaches_the_caller_after_all_have_stopped() {
    for (const Int failing : {0, 31, 63}) {
      std::atomic<int> running = 0;
      const auto work = [&](Int piece) {
        require(piece != failing, "piece {} failed", piece);
        ++running;
        std::this_thread::yield();
        --running;
      };
      COMPARE_TEXT(error_of([&] { share(64, work); }), fmt::format("piece {} failed", failing));
      QCOMPARE(running, 0);
    }
  }
};

QTEST_GUILESS_MAIN(ThreadsTest)
#include "threads_test.moc"
