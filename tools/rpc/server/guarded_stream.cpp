#include "tools/rpc/server/guarded_stream.h"

#include <capnp/rpc.capnp.h>
#include <capnp/rpc.h>
#include <kj/debug.h>

namespace hopyard::rpc {
namespace {

using capnp::rpc::Message;

constexpr std::size_t most_queued = std::size_t{1} << 20;
constexpr std::size_t most_questions = 4096;
constexpr std::size_t most_messages_before_login = 64;
constexpr std::uint64_t most_words_before_login = 8192;

}  // namespace

GuardedStream::GuardedStream(kj::AsyncIoStream& stream, std::size_t max_message_size, Hooks hooks)
    : inner_(stream, capnp::IncomingRpcMessage::getShortLivedCallback()),
      most_words_(max_message_size / sizeof(capnp::word)),
      hooks_(std::move(hooks)) {}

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
    questions_.insert(root.getCall().getQuestionId());
  }
  if (root.isBootstrap()) questions_.insert(root.getBootstrap().getQuestionId());
  if (root.isFinish()) questions_.erase(root.getFinish().getQuestionId());
  KJ_REQUIRE(questions_.size() <= most_questions, "too many calls are unfinished");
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
    if (root.isReturn() && root.getReturn().getNoFinishNeeded()) {
      questions_.erase(root.getReturn().getAnswerId());
    }
  }
  is_sending_ = true;
  return inner_.writeMessages(messages).then([this] {
    is_sending_ = false;
    if (reader_.get() != nullptr) reader_->fulfill();
  });
}

}  // namespace hopyard::rpc
