package kea.jvm.runtime.libcore;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import kea.jvm.runtime.Replaces;

/** A phone's regular expressions are ICU's: their classes are Unicode's, and have more names. */
public final class Regexes {
  /** Such as {@code [:alpha:]}, which the JDK takes for a set of its letters. */
  private static final Pattern POSIX_CLASS =
      Pattern.compile(
          "(?<!\\\\)\\[:(\\^?)(alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper"
              + "|xdigit):]");

  /** Such as {@code \p{Letter}}, which the JDK knows only as {@code IsLetter}. */
  private static final Pattern BARE_PROPERTY =
      Pattern.compile("(\\\\[pP]\\{)(?!I[sn]|java)(\\w+})");

  private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)\\(\\?#[^)]*\\)");

  private Regexes() {}

  @Replaces(Pattern.class)
  public static Pattern compile(String regex) {
    return compile(regex, 0);
  }

  @Replaces(Pattern.class)
  public static Pattern compile(String regex, int flags) {
    if ((flags & Pattern.LITERAL) != 0) {
      return Pattern.compile(regex, flags);
    }
    String spelled = regex.contains("[:") ? respellPosixClasses(regex) : regex;
    int unicode = flags | Pattern.UNICODE_CHARACTER_CLASS;
    try {
      return Pattern.compile(spelled, unicode);
    } catch (PatternSyntaxException refused) {
      String bare = COMMENT.matcher(spelled).replaceAll("");
      return Pattern.compile(BARE_PROPERTY.matcher(bare).replaceAll("$1Is$2"), unicode);
    }
  }

  /** Without the ones that were added above, since apps pass these on and compare them. */
  @Replaces(Pattern.class)
  public static int flags(Pattern pattern) {
    int flags = pattern.flags() & ~Pattern.UNICODE_CHARACTER_CLASS;
    return (flags & Pattern.CASE_INSENSITIVE) != 0 ? flags : flags & ~Pattern.UNICODE_CASE;
  }

  @Replaces(String.class)
  public static boolean matches(String text, String regex) {
    return compile(regex).matcher(text).matches();
  }

  @Replaces(Pattern.class)
  public static boolean matches(String regex, CharSequence text) {
    return compile(regex).matcher(text).matches();
  }

  @Replaces(String.class)
  public static String replaceAll(String text, String regex, String replacement) {
    return compile(regex).matcher(text).replaceAll(replacement);
  }

  @Replaces(String.class)
  public static String replaceFirst(String text, String regex, String replacement) {
    return compile(regex).matcher(text).replaceFirst(replacement);
  }

  @Replaces(String.class)
  public static String[] split(String text, String regex) {
    return split(text, regex, 0);
  }

  @Replaces(String.class)
  public static String[] split(String text, String regex, int limit) {
    return regex.length() == 1 ? text.split(regex, limit) : compile(regex).split(text, limit);
  }

  private static String respellPosixClasses(String regex) {
    return POSIX_CLASS
        .matcher(regex)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    (found.group(1).isEmpty() ? "\\p{Is" : "\\P{Is") + found.group(2) + "}"));
  }
}
