// Judges batches of rows on all cores, and adds them up.
//
// The reference takes microseconds for a row, and a screen some tens of nanoseconds. A screen nearly always
// proves a row's verdict, but it only bounds the size of its error. That is enough unless the row could be a
// record: one of the worst that the report lists, or the largest error of some range. So a row is settled by
// the screen if the reference has already judged others that beat it in every such contest, and otherwise
// goes to the reference. The result is the one that the reference alone would give.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <memory>
#include <span>
#include <vector>

#include "harness/compare/cell_table.hpp"
#include "harness/compare/result_builder.hpp"
#include "harness/outputs/row_screen.hpp"
#include "harness/outputs/rows.hpp"

namespace ulpgate::harness {

class BatchJudge {
 public:
  // With no screen, every row goes to the reference.
  BatchJudge(const Case& subject, const budgets::Budget& budget, std::unique_ptr<RowScreen> screen);

  // Gives a judgement for each row. Where that is the screen's, its sizes are bounds, and some other row's
  // are no smaller. Throws FailedAudit.
  void add(std::span<const OutputRow> rows, std::vector<Judgement>& judgements);
  reports::CaseResult conclude(bool exhaustive) const;

 private:
  // Of some rows in their batch, in order.
  using Places = std::vector<std::uint32_t>;

  // Returns the rows that it could not settle.
  Places screen_rows(std::span<const OutputRow> rows, std::span<Judgement> judgements);
  bool try_to_settle(const JudgedOutput& bounded, ResultBuilder& share) const;
  void certify_rows(const Places& places, std::span<const OutputRow> rows, std::span<Judgement> judgements);

  const Case& subject_;
  const budgets::Budget& budget_;
  std::unique_ptr<RowScreen> screen_;
  tbb::enumerable_thread_specific<ResultBuilder> shares_;
  // The records among the rows that the reference has judged. They change only between parallel steps, so
  // which rows go to the reference does not depend on the threads.
  ResultBuilder records_;
  CellTable records_by_cell_;
  std::uint64_t certified_ = 0;
};

}  // namespace ulpgate::harness
