#include "tools/rpc/shards/round.h"

namespace hopyard::rpc {

Column Round::Asked::joined(std::size_t column, DataType type) const {
  std::vector<Column> parts;
  for (const Table& answer : answers) {
    if (!answer.empty()) parts.push_back(answer.at(column).column);
  }
  return detail::concatenate(type, parts);
}

Array<std::int64_t> Round::Asked::places() const {
  const Filling<std::int64_t> places(ids.size(), -1);
  for (std::int64_t next = 0; const std::int64_t row : std::views::join(rows)) places[row] = next++;
  return places.array;
}

Round::Asked& Round::ask(std::string_view type, Column ids, std::string_view name, Word word) {
  std::vector<Rows> rows = split_ids(ids, graph_.shards);
  return asked_.emplace_back(std::string(type), std::string(name), std::move(ids), std::move(word),
                             std::move(rows), std::vector<Table>(graph_.shards));
}

void Round::require_nodes(std::string_view type, const Column& ids) {
  required_.push_back(&ask(type, ids, {}, [](auto question, auto&&...) { question.setFind(); }));
}

void Round::finish() {
  std::vector<Bytes> requests(graph_.shards);
  std::vector<std::vector<Asked*>> sent(graph_.shards);
  for (std::size_t shard = 0; shard < graph_.shards; ++shard) {
    for (Asked& own : asked_) {
      if (own.is_for_all || !own.rows[shard].empty()) sent[shard].push_back(&own);
    }
    if (sent[shard].empty()) continue;
    capnp::MallocMessageBuilder message;
    auto list = message.initRoot<wire::Questions>().initList(sent[shard].size());
    for (const auto& [i, own] : std::views::enumerate(sent[shard])) {
      list[i].setType(WireText(own->type));
      list[i].setName(WireText(own->name));
      Encoder().put(list[i].initIds(), detail::take_rows(own->ids, own->rows[shard]));
      own->word(list[i], shard, own->rows[shard]);
    }
    requests[shard] = to_bytes(message);
  }
  if (std::ranges::all_of(requests, &Bytes::empty)) return;
  const std::vector<Bytes> replies = graph_.exchange(requests);
  for (std::size_t shard = 0; shard < graph_.shards; ++shard) {
    if (sent[shard].empty()) continue;
    std::vector<Table> answers = read_tables(replies.at(shard));
    for (const auto& [i, own] : std::views::enumerate(sent[shard])) {
      own->answers[shard] = std::move(answers.at(i));
    }
  }
  for (const Asked* own : required_) {
    const Column found = own->joined(0, own->ids.type());
    for (const auto& [i, place] : std::views::enumerate(own->places())) {
      if (place < 0 || !found.is_null(place)) continue;
      const std::string id = own->ids.text(i);
      fail(ErrorCode::unknown_id, "no {:?} node has the id {} (at position {})", own->type,
           own->ids.type().kind == Kind::string ? fmt::format("{:?}", id) : id, i);
    }
  }
}

}  // namespace hopyard::rpc
