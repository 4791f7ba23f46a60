// Model-written. Renders the front page of a blog, with nested loops, conditions and an included template.
#include <iostream>

#include "inja.hpp"

using nlohmann::json;

static json post(int number) {
    json post{{"title", "Notes on the garden, part " + std::to_string(number)},
              {"author", {{"name", "Ann"}, {"mail", "ann@example.org"}}},
              {"featured", number % 4 == 0}};
    for (int i = 0; i < 3 + number % 5; ++i) {
        post["comments"].push_back(
            {{"name", "Reader " + std::to_string(i)}, {"body", "Thanks for this post, it was a great help!"}});
    }
    return post;
}

int main() {
    inja::Environment environment;
    environment.include_template("byline", environment.parse("Written by {{ post.author.name }} ({{ post.author.mail }})"));
    const inja::Template page = environment.parse(R"(<h1>{{ site }}</h1>
{% for post in posts %}
<article class="post">
  <h2>{{ loop.index1 }}. {{ post.title }}</h2>
  <p class="byline">{% include "byline" %}</p>
  {% if post.featured %}<p class="featured">A featured post on {{ upper(site) }}</p>{% endif %}
  {% if post.comments %}
  <ul class="comments">
  {% for comment in post.comments %}
    <li class="comment"><h5>{{ comment.name }}</h5><p>{{ comment.body }}</p></li>
  {% endfor %}
  </ul>
  {% endif %}
</article>
{% endfor %}
)");
    json data{{"site", "A year in the garden"}};
    for (int number = 0; number < 20; ++number) data["posts"].push_back(post(number));
    for (int round = 0; round < 25; ++round) std::cout << environment.render(page, data);
}
