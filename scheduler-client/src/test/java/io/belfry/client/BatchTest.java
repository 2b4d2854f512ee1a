package io.belfry.client;

import static io.belfry.client.FakeNodes.answer;
import static io.belfry.v1.ScheduleServiceGrpc.getBatchCreateSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getBatchPauseSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getListSchedulesMethod;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.rpc.Code;
import com.google.rpc.Status;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.BatchPauseSchedulesRequest;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.ListSchedulesResponse;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(60)
class BatchTest {
  @RegisterExtension final FakeNodes nodes = new FakeNodes();
  private final List<BatchCreateSchedulesRequest> seen = new CopyOnWriteArrayList<>();

  private static List<Schedule> schedules(int count, int payloadBytes) {
    return IntStream.range(0, count)
        .mapToObj(i -> Belfry.schedule("s" + i).payload(new byte[payloadBytes]).build())
        .toList();
  }

  private static ScheduleResult result(String name, Code code) {
    return ScheduleResult.newBuilder()
        .setSchedule(Schedule.newBuilder().setName(name))
        .setStatus(Status.newBuilder().setCode(code.getNumber()))
        .build();
  }

  private Belfry clientOfNodeThatAnswers(Function<String, Code> outcome) {
    nodes.serve(
        "a",
        getBatchCreateSchedulesMethod(),
        (request, reply) -> {
          seen.add(request);
          var response = BatchSchedulesResponse.newBuilder();
          request
              .getSchedulesList()
              .forEach(
                  item ->
                      response.addResults(result(item.getName(), outcome.apply(item.getName()))));
          answer(reply, response.build());
        });
    return nodes.client("a");
  }

  @Test
  void manySchedulesGoAThousandAtATimeAndComeBackInOrder() {
    var schedules = schedules(6500, 0);

    var results = clientOfNodeThatAnswers(name -> Code.OK).createAll(schedules);

    assertThat(results.stream().map(result -> result.getSchedule().getName()).toList())
        .isEqualTo(schedules.stream().map(Schedule::getName).toList());
    assertThat(seen)
        .extracting(BatchCreateSchedulesRequest::getSchedulesCount)
        .containsExactlyInAnyOrder(1000, 1000, 1000, 1000, 1000, 1000, 500);
    assertThat(seen).extracting(BatchCreateSchedulesRequest::getRequestId).doesNotHaveDuplicates();
  }

  @Test
  void largePayloadsMakeSmallerBatches() {
    var results = clientOfNodeThatAnswers(name -> Code.OK).createAll(schedules(80, 256 << 10));

    assertThat(results).hasSize(80);
    assertThat(seen).allMatch(request -> request.getSerializedSize() < 16 << 20);
  }

  @Test
  void onlyTheItemsThatNoOwnerTookAreSentAgain() {
    var client =
        clientOfNodeThatAnswers(
            name ->
                switch (name) {
                  case "s0" -> Code.ALREADY_EXISTS;
                  case "s1" -> seen.size() == 1 ? Code.UNAVAILABLE : Code.OK;
                  default -> Code.OK;
                });

    assertThat(client.createAll(schedules(3, 0)))
        .containsExactly(
            result("s0", Code.ALREADY_EXISTS), result("s1", Code.OK), result("s2", Code.OK));
    assertThat(seen).hasSize(2);
    assertThat(seen.get(1).getSchedulesList()).extracting(Schedule::getName).containsExactly("s1");
    assertThat(seen.get(1).getRequestId()).isEqualTo(seen.get(0).getRequestId());
  }

  @Test
  void pausingAddsUpItsBatchesAndRetries() {
    var requests = new CopyOnWriteArrayList<BatchPauseSchedulesRequest>();
    nodes.serve(
        "a",
        getBatchPauseSchedulesMethod(),
        (request, reply) -> {
          requests.add(request);
          var response = BatchChangeResponse.newBuilder();
          if (requests.size() == 1) {
            response
                .addFailures(result("s0", Code.UNAVAILABLE))
                .addFailures(result("s1", Code.NOT_FOUND));
          }
          answer(
              reply,
              response.setChanged(request.getNamesCount() - response.getFailuresCount()).build());
        });

    var outcome =
        nodes.client("a").pauseAll(schedules(1200, 0).stream().map(Schedule::getName).toList());

    assertThat(outcome.getChanged()).isEqualTo(1199);
    assertThat(outcome.getFailuresList()).containsExactly(result("s1", Code.NOT_FOUND));
    assertThat(requests)
        .extracting(BatchPauseSchedulesRequest::getNamesCount)
        .containsExactly(1000, 1, 200);
  }

  @Test
  void aListGoesOnPastAnEmptyPage() {
    var all = schedules(3, 0);
    nodes.serve(
        "a",
        getListSchedulesMethod(),
        (request, reply) -> {
          var page = ListSchedulesResponse.newBuilder();
          switch (request.getPageToken()) {
            case "" -> page.addAllSchedules(all.subList(0, 2)).setNextPageToken("empty");
            case "empty" -> page.setNextPageToken("last");
            default -> page.addSchedules(all.get(2));
          }
          answer(reply, page.build());
        });

    assertThat(nodes.client("a").list("default")).containsExactlyElementsOf(all);
  }
}
