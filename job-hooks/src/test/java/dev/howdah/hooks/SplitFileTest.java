package dev.howdah.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.hooks.hadoop.SplitFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.DelegatingInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads back what Hadoop's own job client writes. */
class SplitFileTest {
  private static final Path ONE = new Path("hdfs:///one");
  private static final Path[] FILES = {ONE, new Path("hdfs:///two")};
  private static final long[] STARTS = {1, 2};
  private static final long[] LENGTHS = {30, 40};
  private static final String[] HOSTS = {"a"};

  private final JobConf conf = new JobConf();
  private Path staging;
  private Path input;
  private FileSystem fs;

  @BeforeEach
  void writeInput(@TempDir java.nio.file.Path folder) throws IOException {
    staging = new Path(folder.toUri());
    input = new Path(Files.writeString(folder.resolve("input"), "text").toUri());
    fs = staging.getFileSystem(conf);
  }

  @Test
  void readsTheNewApisSplitsAndPassesOverOthers() throws Exception {
    Job job = Job.getInstance(conf);
    MultipleInputs.addInputPath(job, input, TextInputFormat.class);
    List<InputSplit> splits = new ArrayList<>();
    splits.add(new FileSplit(ONE, 5, 7, HOSTS));
    splits.add(new CombineFileSplit(FILES, STARTS, LENGTHS, HOSTS));
    splits.addAll(new DelegatingInputFormat<>().getSplits(job));
    splits.add(new FileSplit(ONE, 5, 7, HOSTS) {});
    JobSplitWriter.createSplitFiles(staging, conf, fs, splits);
    assertReadsAll();
  }

  @Test
  void readsTheOldApisSplits() throws Exception {
    org.apache.hadoop.mapred.lib.MultipleInputs.addInputPath(
        conf, input, org.apache.hadoop.mapred.TextInputFormat.class);
    org.apache.hadoop.mapred.InputSplit[] splits = {
      new org.apache.hadoop.mapred.FileSplit(ONE, 5, 7, HOSTS),
      new org.apache.hadoop.mapred.lib.CombineFileSplit(conf, FILES, STARTS, LENGTHS, HOSTS),
      conf.getInputFormat().getSplits(conf, 1)[0]
    };
    JobSplitWriter.createSplitFiles(staging, conf, fs, splits);
    assertReadsAll();
  }

  private void assertReadsAll() throws IOException {
    assertThat(SplitFile.read(TestMaster.job(staging), conf))
        .map(
            each ->
                each.task
                    + " "
                    + new Path(each.file).getName()
                    + " "
                    + each.start
                    + "+"
                    + each.length)
        .containsExactly("0 one 5+7", "1 one 1+30", "1 two 2+40", "2 input 0+4");
  }
}
