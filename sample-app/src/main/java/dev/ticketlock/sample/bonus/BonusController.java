package dev.ticketlock.sample.bonus;

import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class BonusController {
    private static final int MAX_NAME_LENGTH = 64;

    /** The share of the campaign that this one call did. */
    record Share(int credited) {}

    private final BonusChunks chunks;

    BonusController(BonusChunks chunks) {
        this.chunks = chunks;
    }

    /** Starts the campaign, joins it or resumes it, and answers once it is complete. No lock is held between chunks. */
    @PostMapping("/api/campaigns/{campaign}")
    Share run(@PathVariable String campaign) {
        if (campaign.length() > MAX_NAME_LENGTH) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "A campaign's name has at most " + MAX_NAME_LENGTH + " characters.");
        }
        int credited = 0;
        int chunk;
        while ((chunk = chunks.creditNextChunk(campaign)) > 0) {
            credited += chunk;
        }
        return new Share(credited);
    }
}
