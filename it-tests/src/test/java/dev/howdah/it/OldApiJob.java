package dev.howdah.it;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.mapred.lib.CombineTextInputFormat;
import org.apache.hadoop.mapred.lib.RegexMapper;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;

/** A grep with no reducer, over combined splits, in the old {@code mapred} API. */
final class OldApiJob {
  final JobConf conf;
  private final Path output;
  private RunningJob running;

  OldApiJob(Configuration site, Path input, Path output) {
    this.output = output;
    conf = new JobConf(site);
    conf.setInputFormat(CombineTextInputFormat.class);
    conf.setMapperClass(RegexMapper.class);
    conf.set("mapreduce.mapper.regex", "line-\\d+");
    conf.setOutputKeyClass(Text.class);
    conf.setOutputValueClass(LongWritable.class);
    conf.setNumReduceTasks(0);
    FileInputFormat.setInputPaths(conf, input);
    FileOutputFormat.setOutputPath(conf, output);
  }

  /** Has the job take the hook from a framework archive, and from nowhere else. */
  void useFramework(Path archive, java.nio.file.Path libraries) throws IOException {
    var files = archive.getFileSystem(conf);
    try (var zip = new ZipOutputStream(files.create(archive))) {
      zip.putNextEntry(new ZipEntry("lib/howdah-jobs.jar"));
      Files.copy(Project.JOBS_JAR, zip);
    }
    try (Stream<java.nio.file.Path> jars = Files.list(libraries)) {
      List<String> others =
          jars.filter(jar -> !jar.getFileName().toString().startsWith("howdah"))
              .map(Object::toString)
              .toList();
      conf.set(
          "mapreduce.application.classpath",
          "$PWD/framework/lib/*,${sandbox.home}/conf," + String.join(",", others));
    }
    conf.set("mapreduce.application.framework.path", files.makeQualified(archive) + "#framework");
  }

  OldApiJob submit() throws IOException {
    running = new JobClient(conf).submitJob(conf);
    return this;
  }

  ApplicationAttemptId attempt(int number) {
    return ApplicationAttemptId.newInstance(
        TypeConverter.toYarn(running.getID()).getAppId(), number);
  }

  boolean hasFinishedAMap() throws IOException {
    return running.getTaskCompletionEvents(0).length > 0;
  }

  /** Waits for its end, and returns what it matched. */
  List<String> matches() throws IOException {
    running.waitForCompletion();
    if (!running.isSuccessful()) {
      throw new IOException("the job failed: " + running.getFailureInfo());
    }
    StringBuilder text = new StringBuilder();
    var files = output.getFileSystem(conf);
    for (var part : files.globStatus(new Path(output, "part-*"))) {
      try (var in = files.open(part.getPath())) {
        text.append(new Text(in.readAllBytes()));
      }
    }
    return text.toString().lines().map(line -> line.substring(0, line.indexOf('\t'))).toList();
  }

  /** The log of one attempt's master so far, from whichever worker ran it. */
  String masterLog(java.nio.file.Path clusterFolder, int number) throws IOException {
    String application = attempt(number).getApplicationId().toString();
    String container =
        "%s_%02d_000001".formatted(application.replace("application", "container"), number);
    for (File worker : clusterFolder.resolve("workers").toFile().listFiles()) {
      var log = worker.toPath().resolve("logs/" + application + "/" + container + "/syslog");
      if (Files.exists(log)) {
        return Files.readString(log);
      }
    }
    return "";
  }
}
