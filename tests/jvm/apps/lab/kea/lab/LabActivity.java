package kea.lab;

import android.app.Activity;
import android.content.Intent;
import android.content.res.Configuration;
import android.os.Bundle;
import android.text.Editable;
import android.text.TextWatcher;
import android.view.inputmethod.EditorInfo;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Says each of its callbacks, and carries out what is typed into its command field. */
public abstract class LabActivity extends Activity {
  private static final Map<String, Integer> INSTANCES = new HashMap<>();

  private final String kind = getClass().getName().replaceAll(".*\\$", "");

  /** Such as B2, for the second B of this process. */
  private final String name = kind + INSTANCES.merge(kind, 1, Integer::sum);

  TextView title;

  private void say(String callback) {
    Lab.say(name + "." + callback);
  }

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    say(saved == null ? "create" : "create(" + saved.getString("name") + ")");
    title = new TextView(this);
    title.setContentDescription("name");
    title.setText(name);
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    column.addView(title);
    column.addView(commandField());
    column.addView(queryField());
    setContentView(column);
  }

  private EditText commandField() {
    EditText field = new EditText(this);
    field.setContentDescription("command");
    field.setShowSoftInputOnFocus(false);
    // A cursor that blinks would make each wait cost two frames a second.
    field.setCursorVisible(false);
    field.addTextChangedListener(
        new TextWatcher() {
          @Override
          public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

          @Override
          public void onTextChanged(CharSequence text, int start, int before, int count) {}

          @Override
          public void afterTextChanged(Editable text) {
            String script = text.toString();
            field.post(() -> Commands.run(LabActivity.this, script));
          }
        });
    return field;
  }

  /** It has an id, so Android saves its text. */
  private EditText queryField() {
    EditText field = new EditText(this);
    field.setId(android.R.id.edit);
    field.setContentDescription("query");
    field.setSingleLine();
    field.setImeOptions(EditorInfo.IME_ACTION_SEND);
    field.setOnEditorActionListener(
        (view, action, key) -> {
          say("action(" + action + "," + view.getText() + ")");
          String query = view.getText().toString();
          if (query.equals("sesame")
              || query.matches("\\d{1,9}") && Integer.parseInt(query) == 4711) {
            say("unlocked");
          }
          return true;
        });
    return field;
  }

  @Override
  protected void onRestart() {
    super.onRestart();
    say("restart");
  }

  @Override
  protected void onStart() {
    super.onStart();
    say("start");
  }

  @Override
  protected void onResume() {
    super.onResume();
    say("resume");
  }

  @Override
  protected void onPause() {
    super.onPause();
    say("pause");
  }

  @Override
  protected void onStop() {
    super.onStop();
    say("stop");
  }

  @Override
  protected void onDestroy() {
    super.onDestroy();
    say("destroy");
  }

  @Override
  protected void onSaveInstanceState(Bundle state) {
    super.onSaveInstanceState(state);
    state.putString("name", name);
    say("save");
  }

  @Override
  protected void onRestoreInstanceState(Bundle state) {
    super.onRestoreInstanceState(state);
    say("restore");
  }

  @Override
  protected void onNewIntent(Intent intent) {
    say("intent");
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    say("result(" + request + "," + result + ")");
    if (data != null) {
      Lab.attempt(() -> OtherApps.describe(this, data));
    }
  }

  @Override
  public void onRequestPermissionsResult(int request, String[] permissions, int[] results) {
    say("permissions" + Arrays.toString(results));
  }

  @Override
  public void onConfigurationChanged(Configuration configuration) {
    super.onConfigurationChanged(configuration);
    say("config(" + configuration.orientation + ")");
  }

  @Override
  public void onWindowFocusChanged(boolean hasFocus) {
    say("focus(" + hasFocus + ")");
  }
}
