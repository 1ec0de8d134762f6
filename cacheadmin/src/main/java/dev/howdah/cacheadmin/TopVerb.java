package dev.howdah.cacheadmin;

import java.io.IOException;

/** {@code -top}: the files and applications that gain most. */
final class TopVerb implements Verb {
  private static final Paging PAGING = new Paging("rows", 10);

  @Override
  public Usage usage() {
    return Usage.of(
            "-top", "List the files and the applications that the cache has saved most task time.")
        .withOptions(PAGING.limit(), PAGING.offset());
  }

  @Override
  public int run(Arguments arguments, Console console, Cluster cluster) throws IOException {
    Fields top = cluster.nameNode().get(PAGING.applyTo(new Route("v1/top"), arguments));
    return console.show(top, () -> print(top, console));
  }

  private static void print(Fields top, Console console) {
    Table paths = new Table("PATH", ">HIT_BYTES", ">TASK_TIME_SAVED");
    for (Fields path : top.list("paths")) {
      paths.add(
          path.text("path"), path.size("hitBytes"), Figures.time(path.number("taskSecondsSaved")));
    }
    Table applications =
        new Table(
            "APPLICATION", ">HIT_BYTES", ">TASK_TIME_SAVED", ">HIT_SHARE", ">AFFINITY", ">RUNS");
    for (Fields application : top.list("applications")) {
      applications.add(
          application.text("name"),
          application.size("hitBytes"),
          Figures.time(application.number("taskSecondsSaved")),
          application.hitShare(),
          Figures.decimal(application.number("affinity")),
          application.text("runs"));
    }
    console.table(paths, "No file has had a hit.");
    console.blank();
    console.table(applications, "No YARN application has had a hit.");
    PAGING.footer(top, console);
  }
}
