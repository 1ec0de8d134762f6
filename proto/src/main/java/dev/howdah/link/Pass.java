package dev.howdah.link;

import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import io.grpc.Metadata;
import java.util.function.UnaryOperator;

/**
 * Leave to open one stream.
 *
 * @param reply the headers that answer the caller
 * @param agentLimits wraps an agent's conversation in what this caller is held to
 */
record Pass(
    String principal,
    Metadata reply,
    UnaryOperator<Conversation.Starter<AgentMessage, AgentCommand>> agentLimits) {
  static Pass forAnyone() {
    return new Pass("", new Metadata(), agents -> agents);
  }
}
