package dev.howdah.policy.learning;

import java.util.regex.Pattern;

/** Gives all runs of an application one name, with {@code #} for its dates, numbers and ids. */
public final class RecurringName {
  public static final int MAX_LENGTH = 120;

  private static final String START = "(?<![A-Za-z0-9])";
  private static final String END = "(?![A-Za-z0-9])";
  private static final String HEX = "[0-9a-fA-F]";
  private static final String CALENDAR_WORD =
      "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
          + "|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|utc|gmt|[ap]m|z)";
  private static final String GAP = "[-_:./, +]{0,3}";

  private static final Pattern UUID =
      Pattern.compile(HEX + "{8}(?:-" + HEX + "{4}){3}-" + HEX + "{12}");

  /** A hexadecimal word with a digit, or any word in which letters and digits keep alternating. */
  private static final Pattern ID =
      Pattern.compile(
          START
              + ("(?:(?=[a-fA-F]*+\\d)" + HEX + "{6,}+")
              + "|(?=[A-Za-z0-9]{8})[A-Za-z]*+(?:\\d++[A-Za-z]++){2,}+\\d*+)"
              + END);

  private static final Pattern NUMBER = Pattern.compile("\\d+");

  /** Numbers in a row, with the words of a date among them. */
  private static final Pattern RUN;

  static {
    String word = "(?<![A-Za-z])" + CALENDAR_WORD + "(?![A-Za-z])";
    RUN = Pattern.compile("(?:" + word + GAP + ")*#(?:T?" + GAP + "#|" + GAP + word + ")*");
  }

  private RecurringName() {}

  public static String of(String name) {
    String text = name.substring(0, Math.min(name.length(), 2 * MAX_LENGTH)).strip();
    for (Pattern varying : new Pattern[] {UUID, ID, NUMBER, RUN}) {
      text = varying.matcher(text).replaceAll("#");
    }
    return text.substring(0, Math.min(text.length(), MAX_LENGTH));
  }
}
