package io.belfry.node.importers;

import static com.google.common.base.Strings.nullToEmpty;
import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.node.cli.input.BadInput;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** What one scheduler has in Quartz's tables. The SQL is plain enough for any database. */
final class QuartzStore {
  private static final int FETCH_SIZE = 2000;

  final NavigableMap<QuartzKey, QuartzJob> jobs = new TreeMap<>();
  final NavigableMap<QuartzKey, QuartzTrigger> triggers = new TreeMap<>();
  final NavigableSet<String> calendars = new TreeSet<>();
  final NavigableSet<String> pausedGroups = new TreeSet<>();

  private interface RowAction {
    void accept(ResultSet row) throws SQLException;
  }

  /** One scheduler's rows. */
  private record Tables(Connection connection, String prefix, String scheduler) {
    void forEach(String table, String columns, RowAction action) throws SQLException {
      String query = "SELECT %s FROM %s%s WHERE SCHED_NAME = ?".formatted(columns, prefix, table);
      try (var statement = connection.prepareStatement(query)) {
        statement.setFetchSize(FETCH_SIZE);
        statement.setString(1, scheduler);
        try (ResultSet row = statement.executeQuery()) {
          while (row.next()) {
            action.accept(row);
          }
        }
      }
    }
  }

  QuartzStore(Connection connection, String prefix, Optional<String> scheduler)
      throws SQLException {
    var tables = new Tables(connection, prefix, choose(schedulers(connection, prefix), scheduler));
    readJobs(tables);
    readTriggers(tables, readKinds(tables));
    tables.forEach("CALENDARS", "CALENDAR_NAME", row -> calendars.add(row.getString(1)));
    tables.forEach(
        "PAUSED_TRIGGER_GRPS", "TRIGGER_GROUP", row -> pausedGroups.add(row.getString(1)));
  }

  private static NavigableSet<String> schedulers(Connection connection, String prefix)
      throws SQLException {
    var names = new TreeSet<String>();
    try (var statement = connection.createStatement();
        var row =
            statement.executeQuery("SELECT DISTINCT SCHED_NAME FROM " + prefix + "JOB_DETAILS")) {
      while (row.next()) {
        names.add(row.getString(1));
      }
    }
    return names;
  }

  private static String choose(NavigableSet<String> names, Optional<String> wanted) {
    if (names.isEmpty()) {
      throw new BadInput("Quartz's tables hold no jobs; check the database and --table-prefix");
    }
    if (wanted.map(names::contains).orElse(names.size() == 1)) {
      return wanted.orElse(names.first());
    }
    throw new BadInput(
        "--scheduler: %schoose one of %s"
            .formatted(
                wanted.map(name -> quote(name) + " has no jobs; ").orElse(""),
                String.join(", ", names)));
  }

  private void readJobs(Tables tables) throws SQLException {
    tables.forEach(
        "JOB_DETAILS",
        "JOB_GROUP, JOB_NAME, DESCRIPTION, JOB_CLASS_NAME, IS_NONCONCURRENT, IS_UPDATE_DATA,"
            + " REQUESTS_RECOVERY, JOB_DATA",
        row -> {
          var job =
              new QuartzJob(
                  key(row, "JOB"),
                  text(row, "DESCRIPTION"),
                  text(row, "JOB_CLASS_NAME"),
                  row.getBoolean("IS_NONCONCURRENT"),
                  row.getBoolean("IS_UPDATE_DATA"),
                  row.getBoolean("REQUESTS_RECOVERY"),
                  JobData.of(row.getBytes("JOB_DATA")));
          jobs.put(job.key(), job);
        });
  }

  private static Map<QuartzKey, QuartzTrigger.Kind> readKinds(Tables tables) throws SQLException {
    var kinds = new HashMap<QuartzKey, QuartzTrigger.Kind>();
    tables.forEach(
        "CRON_TRIGGERS",
        "TRIGGER_GROUP, TRIGGER_NAME, CRON_EXPRESSION, TIME_ZONE_ID",
        row ->
            kinds.put(
                key(row, "TRIGGER"),
                new QuartzTrigger.Cron(text(row, "CRON_EXPRESSION"), text(row, "TIME_ZONE_ID"))));
    tables.forEach(
        "SIMPLE_TRIGGERS",
        "TRIGGER_GROUP, TRIGGER_NAME, REPEAT_COUNT, REPEAT_INTERVAL, TIMES_TRIGGERED",
        row ->
            kinds.put(
                key(row, "TRIGGER"),
                new QuartzTrigger.Simple(
                    row.getLong("REPEAT_COUNT"),
                    row.getLong("REPEAT_INTERVAL"),
                    row.getLong("TIMES_TRIGGERED"))));
    // Other types keep their rows here too. The trigger's own row tells them apart.
    tables.forEach(
        "SIMPROP_TRIGGERS",
        "TRIGGER_GROUP, TRIGGER_NAME, INT_PROP_1, STR_PROP_1, STR_PROP_2, BOOL_PROP_1, BOOL_PROP_2",
        row ->
            kinds.put(
                key(row, "TRIGGER"),
                new QuartzTrigger.CalendarInterval(
                    row.getInt("INT_PROP_1"),
                    text(row, "STR_PROP_1"),
                    text(row, "STR_PROP_2"),
                    row.getBoolean("BOOL_PROP_1") && row.getBoolean("BOOL_PROP_2"))));
    return kinds;
  }

  private void readTriggers(Tables tables, Map<QuartzKey, QuartzTrigger.Kind> kinds)
      throws SQLException {
    tables.forEach(
        "TRIGGERS",
        "TRIGGER_GROUP, TRIGGER_NAME, TRIGGER_TYPE, JOB_GROUP, JOB_NAME, DESCRIPTION,"
            + " TRIGGER_STATE, START_TIME, END_TIME, NEXT_FIRE_TIME, PRIORITY, MISFIRE_INSTR,"
            + " CALENDAR_NAME, JOB_DATA",
        row -> {
          QuartzKey key = key(row, "TRIGGER");
          String type = text(row, "TRIGGER_TYPE");
          var other = new QuartzTrigger.Other(type);
          boolean known = type.equals("CRON") || type.equals("SIMPLE") || type.equals("CAL_INT");
          triggers.put(
              key,
              new QuartzTrigger(
                  key,
                  key(row, "JOB"),
                  text(row, "DESCRIPTION"),
                  text(row, "TRIGGER_STATE"),
                  row.getLong("START_TIME"),
                  row.getLong("END_TIME"),
                  row.getLong("NEXT_FIRE_TIME"),
                  row.getInt("PRIORITY"),
                  row.getInt("MISFIRE_INSTR"),
                  text(row, "CALENDAR_NAME"),
                  JobData.of(row.getBytes("JOB_DATA")),
                  known ? kinds.getOrDefault(key, other) : other));
        });
  }

  private static QuartzKey key(ResultSet row, String of) throws SQLException {
    return new QuartzKey(text(row, of + "_GROUP"), text(row, of + "_NAME"));
  }

  private static String text(ResultSet row, String column) throws SQLException {
    return nullToEmpty(row.getString(column));
  }
}
