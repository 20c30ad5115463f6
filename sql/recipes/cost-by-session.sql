-- What did each session cost, in US dollars? The dearest come first.
-- `cost` leaves out responses that have no price; the last two columns say which.
--
-- No parameters.

SELECT
  session_id, title, cwd, date(created_at) AS day, responses, input_tokens, output_tokens, cache_read_tokens,
  cache_write_tokens, round(cost, 4) AS cost, unpriced_responses, unpriced_models
FROM session_costs
LEFT JOIN sessions USING (session_id)
ORDER BY session_costs.cost DESC, session_id;
