package dev.howdah.link;

import static dev.howdah.link.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.AgentMessage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TicketExpiryTest {
  private static final Duration TICKET_LIFE = Duration.ofSeconds(3);

  @Test
  void streamsFlowAndOpenAgainThroughThreeExpiries(@TempDir Path folder) throws Exception {
    try (Realm realm = new Realm(folder, TICKET_LIFE, List.of("namenode"));
        Rig rig = new Rig(realm)) {
      rig.listen(Realm.NAMENODE, realm.site(), 0);
      rig.dialAsAgent(Realm.WORKER_1, "uuid-1");
      UserGroupInformation dataNode = UserGroupInformation.getLoginUser();
      await().until(() -> rig.agents.size() == 1);

      for (int round = 0; round < 3; round++) {
        int stream = round;
        Instant expiry = lastExpiry(dataNode);
        assertThat(expiry).isBefore(Instant.now().plus(TICKET_LIFE).plusSeconds(1));
        await().until(() -> Instant.now().isAfter(expiry));

        rig.dialled.get(stream).peer.send(AgentMessage.getDefaultInstance());
        await().until(() -> rig.agents.get(stream).heard.size() == 2);
        rig.agents.get(stream).peer.close("so that the agent needs a ticket");
        await().until(() -> rig.agents.size() == stream + 2);
        assertThat(lastExpiry(dataNode)).isAfter(expiry);
      }
    }
  }

  private static Instant lastExpiry(UserGroupInformation user) {
    return Realm.ticketsOf(user).stream()
        .map(ticket -> ticket.getEndTime().toInstant())
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
