package dev.howdah.sandbox.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.examples.Grep;
import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** Two of Hadoop's own examples, unchanged. */
public enum ExampleJob {
  GREP("Grep"),
  WORD_COUNT("WordCount");

  /**
   * A policy that gives the two their published affinities, by the names that Hadoop gives them.
   */
  public static final String POLICY =
      """
      affinity:
        rules:
          - { name: "grep-*", affinity: 0.638 }
          - { name: "word count", affinity: 0.087 }
      """;

  private static final String GREP_PATTERN = "status=5\\d\\d";

  private final String title;

  ExampleJob(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Runs the job to its end, and returns its small output, one character for each byte. */
  public String run(Configuration site, Path input, Path output) throws IOException {
    try {
      switch (this) {
        case GREP ->
            ReflectionUtils.newInstance(Grep.class, new Configuration(site))
                .run(new String[] {input.toString(), output.toString(), GREP_PATTERN});
        case WORD_COUNT -> wordCount(site, input, output).waitForCompletion(false);
      }
    } catch (Exception e) {
      throw new IOException(title + " failed: " + e.getMessage(), e);
    }
    // Grep returns 0 whatever became of its jobs.
    var files = output.getFileSystem(site);
    if (!files.exists(new Path(output, "_SUCCESS"))) {
      throw new IOException(title + " failed");
    }
    try (var in = files.open(new Path(output, "part-r-00000"))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  /** The job of {@code WordCount.main}, which cannot be called because it ends the JVM. */
  private static Job wordCount(Configuration site, Path input, Path output) throws IOException {
    Job job = Job.getInstance(site, "word count");
    job.setJarByClass(WordCount.class);
    job.setMapperClass(WordCount.TokenizerMapper.class);
    job.setCombinerClass(WordCount.IntSumReducer.class);
    job.setReducerClass(WordCount.IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, output);
    return job;
  }
}
