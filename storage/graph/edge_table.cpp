#include "storage/graph/edge_table.h"

#include "storage/graph/build_csr.h"
#include "storage/graph/row_versions.h"
#include "storage/graph/visible_rows.h"
#include "storage/model/arrays.h"

namespace hopyard {

Array<NodeIndex> EdgeEnds::slice(EdgeIndex first, std::size_t count) const {
  if (first + count <= base.size()) return base.slice(first, count);
  return tabulate<NodeIndex>(count, [&](std::size_t i) { return (*this)[first + i]; });
}

Array<NodeIndex> EdgeEnds::pick(std::span<const EdgeIndex> edges) const {
  return tabulate<NodeIndex>(edges.size(), [&](std::size_t i) {
    if (i + far_ahead < edges.size()) prefetch(base.data(), edges[i + far_ahead]);
    return edges[i] < size() ? (*this)[edges[i]] : no_node;
  });
}

EdgeTable::EdgeTable(const std::shared_ptr<const EdgeTable>& whole, Bitmap visible)
    : data_(whole->data_),
      whole_(whole->whole_ ? whole->whole_ : whole),
      visible_(std::move(visible)) {
  for (const std::uint64_t word : visible_) visible_count_ += count_ones(word);
}

Array<EdgeIndex> EdgeTable::visible_edges() const {
  Buffer<EdgeIndex> edges(visible_count_);
  EdgeIndex* next = edges.data();
  const Buffer<std::uint64_t> words = visible_bits();
  for (std::size_t word = 0; word < words.size(); ++word) {
    for_each_bit(words[word], word * 64, [&](EdgeIndex edge) { *next++ = edge; });
  }
  return edges.finish();
}

Buffer<std::uint64_t> EdgeTable::visible_bits() const {
  Buffer<std::uint64_t> words(words_for(size()), 0);
  for (std::size_t word = 0; word * 64 < size(); ++word) {
    words[word] = visible_.empty() ? low_bits(size() - word * 64) : visible_[word];
  }
  changes_.removed.view().for_each(
      [&](EdgeIndex edge, const std::uint32_t*) { words[edge / 64] &= ~bit(edge); });
  return words;
}

Rows EdgeTable::load_rows(bool reverse) const {
  if (whole_) {
    return visible_rows(whole_->rows(reverse), reverse ? data_.dst_nodes : data_.src_nodes,
                        visible_);
  }
  if (changes_.base) {
    const Csr& base = changes_.base->rows(reverse).base();
    return Rows(base, changes_.rows->appended_rows(*this, reverse));
  }
  EdgeList edges{.from = (reverse ? data_.dst : data_.src).base,
                 .to = (reverse ? data_.src : data_.dst).base,
                 .undirected = data_.undirected};
  if (data_.time_column) {
    edges.times = {data_.columns[*data_.time_column].base().values<std::int64_t>().data(), size()};
  }
  return Rows(load_csr(edges, reverse ? data_.dst_nodes : data_.src_nodes, store_,
                       reverse ? "in-rows" : "out-rows"));
}

}  // namespace hopyard
