#include "tools/rpc/server/guarded_stream.h"

#include <capnp/rpc.capnp.h>
#include <capnp/rpc.h>
#include <kj/debug.h>

namespace hopyard::rpc {
namespace {

using capnp::rpc::Message;

constexpr std::size_t most_queued = std::size_t{1} << 20;
constexpr std::size_t least_kept = std::size_t{64} << 20;
constexpr std::size_t most_questions = 4096;
constexpr std::size_t most_messages_before_login = 64;
constexpr std::uint64_t most_words_before_login = 8192;

}  // namespace

GuardedStream::GuardedStream(kj::AsyncIoStream& stream, const ServeOptions& options, Hooks hooks)
    : inner_(stream, capnp::IncomingRpcMessage::getShortLivedCallback()),
      most_words_(options.max_message_size / sizeof(capnp::word)),
      hooks_(std::move(hooks)),
      most_kept_(std::max(options.max_result_size, least_kept)) {}

kj::Promise<kj::Maybe<capnp::MessageReaderAndFds>> GuardedStream::tryReadMessage(
    kj::ArrayPtr<kj::AutoCloseFd> fds, capnp::ReaderOptions options,
    kj::ArrayPtr<capnp::word> scratch) {
  if (hooks_.queued() > most_queued) {
    auto [sent, fulfiller] = kj::newPromiseAndFulfiller<void>();
    reader_ = kj::mv(fulfiller);
    return sent.then([=, this] { return tryReadMessage(fds, options, scratch); });
  }
  // The last message may be a login that has yet to run.
  return kj::evalLater([=, this]() mutable {
           options.traversalLimitInWords =
               hooks_.is_logged_in() ? most_words_ : most_words_before_login;
           return inner_.tryReadMessage(fds, options, scratch);
         })
      .then([this](kj::Maybe<capnp::MessageReaderAndFds> message) {
        KJ_IF_MAYBE (own, message) {
          admit(*own->reader);
        }
        return message;
      })
      .catch_([this](kj::Exception&& error) -> kj::Maybe<capnp::MessageReaderAndFds> {
        has_refused_ = error.getType() != kj::Exception::Type::DISCONNECTED;
        kj::throwFatalException(kj::mv(error));
      });
}

void GuardedStream::admit(capnp::MessageReader& message) {
  const Message::Reader root = message.getRoot<Message>();
  KJ_REQUIRE(hooks_.is_logged_in() || ++before_login_ <= most_messages_before_login,
             "log in first");
  if (root.isCall()) {
    KJ_REQUIRE(root.getCall().getParams().getCapTable().size() == 0, "no call takes a capability");
    questions_.try_emplace(root.getCall().getQuestionId());
  }
  if (root.isBootstrap()) questions_.try_emplace(root.getBootstrap().getQuestionId());
  if (root.isFinish()) finish(root.getFinish().getQuestionId());
  KJ_REQUIRE(questions_.size() <= most_questions && kept_bytes_ <= most_kept_,
             "too many calls are unfinished");
}

void GuardedStream::finish(std::uint32_t question) {
  if (const auto own = questions_.extract(question)) kept_bytes_ -= own.mapped();
}

kj::Promise<void> GuardedStream::writeMessage(
    kj::ArrayPtr<const int> /*fds*/, kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>> segments) {
  return writeMessages(kj::arrayPtr(&segments, 1));
}

kj::Promise<void> GuardedStream::writeMessages(
    kj::ArrayPtr<kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>>> messages) {
  for (const auto& segments : messages) {
    capnp::SegmentArrayMessageReader message(segments);
    const Message::Reader root = message.getRoot<Message>();
    const auto asked =
        root.isReturn() ? questions_.find(root.getReturn().getAnswerId()) : questions_.end();
    if (asked == questions_.end()) continue;
    const std::size_t bytes = message.sizeInWords() * sizeof(capnp::word);
    asked->second += bytes;
    kept_bytes_ += bytes;
    if (root.getReturn().getNoFinishNeeded()) finish(asked->first);
  }
  is_sending_ = true;
  return inner_.writeMessages(messages).then([this] {
    is_sending_ = false;
    if (reader_.get() != nullptr) reader_->fulfill();
  });
}

}  // namespace hopyard::rpc
