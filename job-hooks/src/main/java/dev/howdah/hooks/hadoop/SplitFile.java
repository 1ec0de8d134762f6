package dev.howdah.hooks.hadoop;

import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;
import org.apache.hadoop.mapreduce.v2.app.job.Job;

/**
 * Reads what each map will read from the split file in the job's staging folder.
 *
 * <p>It decodes only Hadoop's own split classes, from their bytes, so that no job code runs in the
 * application master. Any other split, a subclass included, gives no ranges.
 */
public final class SplitFile {
  /** Bounds the application master's memory. Later maps are left to the stock scheduler. */
  private static final int MAX_RANGES = 200_000;

  private static final int LONGEST_TEXT_BYTES = 1 << 16;

  private SplitFile() {}

  /** The ranges, in the order of their maps. */
  public static List<InputRange> read(Job job, Configuration conf) throws IOException {
    Path folder = job.getConfFile().getParent();
    FileSystem fs = folder.getFileSystem(conf);
    TaskSplitMetaInfo[] splits =
        SplitMetaInfoReader.readSplitMetaInfo(
            TypeConverter.fromYarn(job.getID()), fs, conf, folder);
    List<InputRange> ranges = new ArrayList<>();
    try (FSDataInputStream in = fs.open(JobSubmissionFiles.getJobSplitFile(folder))) {
      for (int task = 0; task < splits.length && ranges.size() < MAX_RANGES; task++) {
        in.seek(splits[task].getStartOffset());
        readSplit(text(in), in, task, ranges);
      }
    }
    return ranges;
  }

  private static void readSplit(String type, DataInput in, int task, List<InputRange> ranges)
      throws IOException {
    switch (type) {
      case "org.apache.hadoop.mapreduce.lib.input.FileSplit":
      case "org.apache.hadoop.mapred.FileSplit":
        ranges.add(new InputRange(task, text(in), in.readLong(), in.readLong()));
        break;
      case "org.apache.hadoop.mapreduce.lib.input.CombineFileSplit":
      case "org.apache.hadoop.mapred.lib.CombineFileSplit":
        readCombined(in, task, ranges);
        break;
      case "org.apache.hadoop.mapreduce.lib.input.TaggedInputSplit":
        String wrapped = text(in);
        text(in); // The input format.
        text(in); // The mapper.
        readSplit(wrapped, in, task, ranges);
        break;
      case "org.apache.hadoop.mapred.lib.TaggedInputSplit":
        readSplit(text(in), in, task, ranges);
        break;
      default:
        break;
    }
  }

  private static void readCombined(DataInput in, int task, List<InputRange> ranges)
      throws IOException {
    in.readLong(); // The total length.
    int count = in.readInt();
    if (count < 0 || count > MAX_RANGES - ranges.size()) {
      return;
    }
    long[] lengths = new long[count];
    for (int i = 0; i < count; i++) {
      lengths[i] = in.readLong();
    }
    if (in.readInt() != count) {
      return;
    }
    String[] files = new String[count];
    for (int i = 0; i < count; i++) {
      files[i] = text(in);
    }
    if (in.readInt() != count) {
      return;
    }
    for (int i = 0; i < count; i++) {
      ranges.add(new InputRange(task, files[i], in.readLong(), lengths[i]));
    }
  }

  private static String text(DataInput in) throws IOException {
    return Text.readString(in, LONGEST_TEXT_BYTES);
  }
}
