package kea.jvm.runtime.libcore;

import java.text.DateFormatSymbols;
import java.text.SimpleDateFormat;
import java.util.Locale;
import kea.jvm.runtime.Replaces;

/** Takes the pattern letters that only a phone has, and that its own best patterns use. */
@Replaces(SimpleDateFormat.class)
public class PhoneDateFormat extends SimpleDateFormat {
  private static final long serialVersionUID = 1;

  public PhoneDateFormat() {}

  public PhoneDateFormat(String pattern) {
    super(respell(pattern));
  }

  public PhoneDateFormat(String pattern, Locale locale) {
    super(respell(pattern), locale);
  }

  public PhoneDateFormat(String pattern, DateFormatSymbols symbols) {
    super(respell(pattern), symbols);
  }

  @Override
  public void applyPattern(String pattern) {
    super.applyPattern(respell(pattern));
  }

  /** A weekday that stands alone becomes a weekday, and a period of the day becomes AM or PM. */
  private static String respell(String pattern) {
    char[] letters = pattern.toCharArray();
    boolean quoted = false;
    for (int i = 0; i < letters.length; i++) {
      quoted ^= letters[i] == '\'';
      if (!quoted && letters[i] == 'c') {
        letters[i] = 'E';
      } else if (!quoted && (letters[i] == 'b' || letters[i] == 'B')) {
        letters[i] = 'a';
      }
    }
    return new String(letters);
  }
}
