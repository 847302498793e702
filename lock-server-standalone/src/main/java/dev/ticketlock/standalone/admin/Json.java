package dev.ticketlock.standalone.admin;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.ToNumberPolicy;
import com.google.gson.reflect.TypeToken;
import java.util.Map;

/** The admin port's documents: ordered maps, whose whole numbers stay exact. */
final class Json {
    private static final Gson GSON = new GsonBuilder()
            .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
            .disableHtmlEscaping()
            .setPrettyPrinting()
            .create();

    private Json() {}

    static String write(Map<String, ?> document) {
        return GSON.toJson(document) + "\n";
    }

    /** Throws a {@link JsonParseException} if the text is no JSON object. */
    static Map<String, Object> read(String text) {
        Map<String, Object> document = GSON.fromJson(text, new TypeToken<Map<String, Object>>() {});
        if (document == null) {
            throw new JsonParseException("The document is empty");
        }
        return document;
    }
}
